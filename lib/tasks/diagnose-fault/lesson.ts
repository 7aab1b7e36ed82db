// What the members of the stack learn from, and what they give back.
import type { EngineSource } from '../../engine/engine';
import { rowOf, type Matrix } from '../../learners/features';
import type { Describe, Shape } from '../../signals/signal';
import { indexOfMost, range, sum } from '../../statistics';
import type { Fold } from './folds';
import type { DiagnoseSettings } from './settings';

export interface Lesson {
  shape: Shape;
  /** A row for each window. */
  signals: Matrix;
  labels: Uint8Array;
  classCount: number;
  folds: Fold[];
  settings: DiagnoseSettings;
  engine: EngineSource;
  progress(this: void, done: number): void;
}

/** Gives a window's logit for each class. */
export interface Voice {
  logits(signal: Float32Array): number[] | Promise<number[]>;
  dispose?(): Promise<void>;
}

export interface Taught<State> {
  state: State;
  /** Each window's logits, from the fit that had not seen it. */
  heldOut: number[][];
  /** For the report. */
  figures?: Record<string, unknown>;
}

/** The rows of each fold's fit, and last those of the fit that is kept. */
export const rowSetsOf = ({ folds, labels }: Lesson): Int32Array[] => [
  ...folds.map(({ learnsFrom }) => learnsFrom),
  range(labels.length),
];

export function heldOutBy<Answer>(folds: Fold[], answer: (fold: number, row: number) => Answer): Answer[] {
  const foldOf = new Uint8Array(sum(folds.map(({ heldOut }) => heldOut.length)));
  folds.forEach(({ heldOut }, fold) => heldOut.forEach((row) => (foldOf[row] = fold)));
  return Array.from(foldOf, answer);
}

export const firstFoldMistakes = ({ folds, labels }: Lesson, heldOut: number[][]): number =>
  folds[0].heldOut.filter((row) => indexOfMost(heldOut[row]) !== labels[row]).length;

export function describeAll(signals: Matrix, describe: Describe | undefined): Matrix {
  if (!describe) return signals;
  const { rows } = signals;
  const width = describe(rowOf(signals, 0)).length;
  const values = new Float32Array(rows * width);
  for (let row = 0; row < rows; row++) values.set(describe(rowOf(signals, row)), row * width);
  return { rows, width, values };
}
