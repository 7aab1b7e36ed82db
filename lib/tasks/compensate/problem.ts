import type { Engine, EngineSource } from '../../engine/engine';
import type { DenseEnsemble } from '../../learners/dense-network';
import type { Features } from '../../learners/features';
import type { Folds } from '../../validation/folds';
import type { View } from './feature-layout';
import { denseNetworks, TABLE_BATCH, type Mix } from './predictor';

/** What a method learns from. Features and targets are standardised, and NaN marks a missing target. */
export interface Problem {
  features: Features;
  /** Each feature's deviation in its own unit. */
  spreads: Float64Array;
  views: View[];
  targets: Float64Array[];
  folds: Folds;
  seed: number;
  engine: EngineSource;
  progress(done: number): void;
}

export interface Candidate {
  name: string;
  /** For each target, the predictions for rows that the fit did not see. NaN for rows never held out. */
  heldOut: Float64Array[];
}

export interface Solution {
  mix: Mix;
  /** `shares` holds its part in the blend for each target. */
  candidates: (Candidate & { shares: number[] })[];
  validation: string;
  /** The mean training loss along the way, for a method that trains one network. */
  learningCurve?: number[];
}

export const noPredictions = ({ targets }: Problem): Float64Array[] => targets.map((values) => values.map(() => NaN));

/** Writes a network's answers for the given rows into `heldOut`. */
export async function predictInto(
  heldOut: Float64Array[],
  engine: Engine,
  network: DenseEnsemble,
  features: Features,
  rows: Int32Array,
): Promise<void> {
  const predictor = await denseNetworks().densePredictor(engine, network, TABLE_BATCH);
  const answers = await predictor.predict(features, rows).finally(() => predictor.dispose());
  heldOut.forEach((values, t) => rows.forEach((row, i) => (values[row] = answers[i * heldOut.length + t])));
}
