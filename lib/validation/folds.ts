export interface Folds {
  /** The fold that holds out each row. */
  ofRow: Int32Array;
  count: number;
  description: string;
}

/**
 * Splits rows into folds of neighbours, never shuffled: a log's neighbouring rows are too alike to test each other.
 * `groups` numbers each row's group from 0 in order of appearance, and no group is ever divided.
 */
export function contiguousFolds(rowCount: number, groups: Int32Array | undefined, wanted: number): Folds {
  const groupCount = groups ? groups.reduce((last, group) => Math.max(last, group), 0) + 1 : 0;
  if (groups && groupCount > 1) {
    const count = Math.min(wanted, groupCount);
    const ofRow = groups.map((group) => Math.floor((group * count) / groupCount));
    return { ofRow, count, description: `${count} folds of whole groups (${groupCount} in all)` };
  }
  const count = Math.min(wanted, rowCount);
  const ofRow = Int32Array.from({ length: rowCount }, (_, row) => Math.floor((row * count) / rowCount));
  return { ofRow, count, description: `${count} contiguous blocks of rows` };
}

export function rowsWhere(folds: Folds, wanted: (fold: number) => boolean): Int32Array {
  return folds.ofRow.map((_, row) => row).filter((row) => wanted(folds.ofRow[row]));
}
