import { doubles, either, flag, list, number, numbers, object, oneOf, optional, pair, text } from '../../store/shape';
import { categoryInput, forest, sigmoidNetwork } from '../common-shapes';
import type { GaussianProcess } from '../../learners/gaussian-process';
import type { Response } from './response';
import type { RuleSet } from './rules';
import type { NumberFactor } from './space';
import type { OptimizeState } from './state';
import type { Surface } from './surfaces';
import type { Trials } from './trials';

type Named<Name> = Extract<Surface, { name: Name }>;

const process = object<GaussianProcess>({
  relevance: doubles,
  signal: number,
  noise: number,
  points: list(doubles),
  factor: doubles,
  weights: doubles,
});

const surface = either<Surface>(
  object<Named<'quadratic'>>({ name: oneOf('quadratic'), terms: list(pair(number, number)), weights: doubles }),
  object<Named<'gaussian-process'>>({ name: oneOf('gaussian-process'), process }),
  object<Named<'forest'>>({ name: oneOf('forest'), forest }),
  object<Named<'network'>>({ name: oneOf('network'), network: sigmoidNetwork }),
);

const response = object<Response>({
  name: text,
  scale: object({ logarithmic: flag, centre: number, spread: number }),
  blend: list(object({ share: number, surface })),
  lift: number,
  doubt: number,
  process: optional(process),
  sharpness: number,
  spread: number,
  neverNegative: flag,
  learnable: flag,
});

const trials = object<Trials>({
  factors: list(either(object<NumberFactor>({ name: text, low: number, high: number }), categoryInput), 1),
  settings: list(doubles, 1),
  results: list(object({ name: text, values: doubles }), 1),
  group: optional(object({ name: text, values: list(either(text, oneOf<null>(null))) })),
});

const ruleSet = object<RuleSet>({
  cuts: list(numbers),
  edges: numbers,
  rules: list(
    object({
      conditions: list(object({ attribute: number, bins: numbers })),
      label: number,
      rows: number,
      right: number,
    }),
  ),
  gains: numbers,
});

export const stateShape = object<OptimizeState>({
  method: oneOf('auto', 'paper'),
  trials,
  fromTable: number,
  region: object({ centre: doubles, factor: doubles, radius: number, anchors: list(doubles), reach: number }),
  responses: list(response, 1),
  ruleSets: list(ruleSet, 1),
});
