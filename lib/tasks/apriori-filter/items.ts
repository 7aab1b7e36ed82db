// How cells become items, the same way in training, in tables and in live records.
import { mustBe } from '../../errors';
import { quantileOfSorted, sortedKnown } from '../../statistics';
import { cellNumber, type Cell, type Gaps } from '../../table/cells';
import { recordCell, recordNumber } from '../../table/record';
import type { Table } from '../../table/table';
import { field, rounded, type Row } from '../../values';

export interface ItemColumn {
  name: string;
  /** Whether a rare item here counts against the row. */
  filtered: boolean;
  /** The column holds a basket, with this between its items. */
  separator?: string;
  /** The column holds amounts, which count as one item within each step of this width. */
  binWidth?: number;
}

/** Reads one row's cells, checked for the column that they are in. */
export interface RowReader {
  cell: (name: string) => Cell;
  items: (column: ItemColumn) => string[];
}

/** A round width that gives about so many bins over all but the outermost values. */
export function binWidthFor(values: Float64Array, bins: number): number | undefined {
  const sorted = sortedKnown(values);
  const rough = (quantileOfSorted(sorted, 0.98) - quantileOfSorted(sorted, 0.02)) / bins;
  if (!(rough > 0)) return undefined;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5].find((factor) => rough < 1.5 * factor * power) ?? 10;
  return rounded(step * power);
}

export function splitBasket(basket: unknown, separator: string, subject: () => string): string[] {
  if (basket === null || basket === undefined) return [];
  const parts: unknown[] = Array.isArray(basket)
    ? basket
    : typeof basket === 'string'
      ? basket.split(separator)
      : [basket];
  const items: string[] = [];
  for (const part of parts) {
    if (typeof part !== 'string' && typeof part !== 'number')
      throw mustBe('bad-value', subject(), 'a list of items', part);
    const item = String(part).trim();
    if (item) items.push(item);
  }
  return items;
}

/** Writing a bin's name costs far more than finding the bin, so the names of the first bins met are kept. */
const binNames = new WeakMap<ItemColumn, Map<number, string>>();
const NAMES_KEPT = 1000;

function cellItems(column: ItemColumn, cell: Cell): string[] {
  const { name, binWidth } = column;
  if (cell === null) return [];
  if (!binWidth) return [`${name}=${cell}`];
  // 0.3 / 0.1 falls just short of 3.
  const bin = Math.floor(cellNumber(cell) / binWidth + 1e-9);
  const names = binNames.getOrInsertComputed(column, () => new Map());
  const item = names.get(bin) ?? `${name}=${rounded(bin * binWidth)}..${rounded((bin + 1) * binWidth)}`;
  if (names.size < NAMES_KEPT) names.set(bin, item);
  return [item];
}

/** `amounts` names the columns that must hold numbers. */
export function tableReader(table: Table, amounts: string[]): (row: number) => RowReader {
  for (const name of amounts) table.column(name).asNumbers();
  return (row) => ({
    cell: (name) => table.column(name).cell(row),
    items: (column) =>
      column.separator
        ? splitBasket(
            field(table.row(row), column.name),
            column.separator,
            () => `In row ${row + 1}, column '${column.name}'`,
          )
        : cellItems(column, table.column(column.name).cell(row)),
  });
}

export function recordReader(record: Row, amounts: string[], gaps: Gaps): RowReader {
  for (const name of amounts) recordNumber(record, name, gaps);
  return {
    cell: (name) => recordCell(record, name, gaps),
    items: (column) =>
      column.separator
        ? splitBasket(field(record, column.name), column.separator, () => `The field '${column.name}'`)
        : cellItems(column, recordCell(record, column.name, gaps)),
  };
}
