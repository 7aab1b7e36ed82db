import { deviation, mean } from '../statistics';

export interface Folds {
  /** The fold that holds out each row. */
  ofRow: Int32Array;
  /** For each fold, the folds that its trial fit may learn from. */
  learnsFrom: number[][];
  /** How many independent cases the rows amount to. */
  independent: number;
  drifting: boolean;
  description: string;
}

const FOLDS = 10;
/** Longer blocks, so that a trial has to look well beyond the rows that it learned from. */
const DRIFT_FOLDS = 6;

/** Whether each value mostly follows from the one before, as in a log of a machine's drift. */
export function drifts(series: Float64Array): boolean {
  const known = series.filter((value) => !Number.isNaN(value));
  const meanSquareStep = mean(known.subarray(1).map((value, i) => (value - known[i]) ** 2));
  // The same as a correlation above 0.8 between neighbours.
  return meanSquareStep < 0.4 * deviation(known) ** 2;
}

/**
 * Splits rows into folds of neighbours, never shuffled. `groups` numbers each row's group from 0 in order of
 * appearance, and no group is ever divided.
 *
 * In a log that drifts, a fit that has seen both sides of a block only has to bridge it, and looks far better than it
 * will tomorrow. So there each block is predicted from one side alone: the longer one.
 */
export function contiguousFolds(rowCount: number, groups: Int32Array | undefined, drifting: boolean): Folds {
  const groupCount = (groups?.reduce((last, group) => Math.max(last, group), 0) ?? 0) + 1;
  const units = groups && groupCount > 1 ? groups : undefined;
  const unitCount = units ? groupCount : rowCount;
  const count = Math.min(drifting ? DRIFT_FOLDS : FOLDS, unitCount);
  const ofRow = Int32Array.from({ length: rowCount }, (_, row) =>
    Math.floor(((units?.[row] ?? row) * count) / unitCount),
  );
  const all = Array.from({ length: count }, (_, fold) => fold);
  const longerSide = (fold: number) => (2 * fold >= count - 1 ? all.slice(0, fold) : all.slice(fold + 1));
  const blocks = units
    ? `${count} blocks of whole groups (${groupCount} in all)`
    : `${count} contiguous blocks of rows`;
  return {
    ofRow,
    drifting,
    learnsFrom: all.map((fold) => (drifting ? longerSide(fold) : all.toSpliced(fold, 1))),
    independent: drifting ? Math.max(count, groupCount) : unitCount,
    description: `${blocks}, each predicted from ${drifting ? 'those on one side of it' : 'the others'}`,
  };
}

export function rowsIn({ ofRow }: Folds, folds: number[]): Int32Array {
  return ofRow.map((_, row) => row).filter((row) => folds.includes(ofRow[row]));
}
