import type { History } from './feature-layout';
import type { Inputs } from './inputs';
import type { Mix } from './predictor';
import type { Limits } from './settings';
import type { Clock } from './timeline';

export const COVERAGE = 0.9;

export interface TargetState {
  name: string;
  mean: number;
  spread: number;
  /** Half the width of the interval. */
  margin: number;
  learnable: boolean;
  /** The lowest and highest prediction at the start of a training run. */
  atRunStart: [number, number];
  proposedLimits: Limits;
}

/** A compensation model as it is stored. */
export interface CompensateState {
  inputs: Inputs;
  clock: Clock;
  history: History | undefined;
  scaling: { centre: Float64Array; scale: Float64Array };
  targets: TargetState[];
  mix: Mix;
}
