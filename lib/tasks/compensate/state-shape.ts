import { doubles, flag, list, number, numbers, object, optional, pair, text } from '../../store/shape';
import { categoryInput, forest, tensors } from '../common-shapes';
import { FeatureLayout } from './feature-layout';
import type { Mix } from './predictor';
import type { CompensateState, TargetState } from './state';

const target = object<TargetState>({
  name: text,
  mean: number,
  spread: number,
  margin: number,
  learnable: flag,
  atRunStart: pair(number, number),
  proposedLimits: object({ min: number, max: number, maxStep: number, deadBand: number, approvalLimit: number }),
});

const mix = object<Mix>(
  {
    targets: list(
      object({
        linear: optional(doubles),
        forest: optional(object({ share: number, trees: forest })),
        networkShare: number,
      }),
    ),
    network: optional(
      object({
        layout: object({ columns: numbers, hidden: numbers, outputs: number, shortcut: flag }),
        members: list(tensors, 1),
      }),
    ),
  },
  ({ targets, network }) => network !== undefined || targets.every(({ networkShare }) => !networkShare),
);

export const stateShape = object<CompensateState>(
  {
    inputs: object({
      numbers: list(
        object({
          name: text,
          mean: number,
          low: number,
          high: number,
          slack: number,
          longestUnchanged: optional(number),
        }),
      ),
      categories: list(categoryInput),
    }),
    clock: object({ column: optional(text), dates: flag, step: number, longestPause: number, repeats: flag }),
    history: optional(object({ lagTimes: numbers, rises: flag })),
    scaling: object({ centre: doubles, scale: doubles }),
    targets: list(target, 1),
    mix,
  },
  (state) =>
    state.mix.targets.length === state.targets.length &&
    state.scaling.centre.length === new FeatureLayout(state.inputs, state.history).names.length,
);
