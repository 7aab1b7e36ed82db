// Puts a log's rows in the order in which each machine or run gave them.
import type { Table } from './table';

export function rowsByGroup(table: Table, group: string | undefined, rows: Int32Array): number[][] {
  const names = group ? table.column(group).asCategories() : undefined;
  const groups = new Map<string, number[]>();
  for (const row of rows) {
    const name = names ? names[row] : '';
    if (name !== null) groups.getOrInsertComputed(name, () => []).push(row);
  }
  return [...groups.values()];
}

export const intervals = (rows: ArrayLike<number>, times: Float64Array) =>
  Float64Array.from({ length: rows.length - 1 }, (_, i) => times[rows[i + 1]] - times[rows[i]]);

/** A counter that falls now and then marks restarts. Dates never restart, and many falls mean rows out of order. */
export function inTimeOrder(rows: number[], times: Float64Array, mayRestart: boolean): number[] {
  const falls = intervals(rows, times).filter((interval) => interval < 0).length;
  return mayRestart && falls <= rows.length / 5 ? rows : rows.sort((a, b) => times[a] - times[b]);
}
