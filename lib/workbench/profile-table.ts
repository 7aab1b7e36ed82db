// Describes a table's columns for a person who is about to choose among them.
import { evenlySpread, mean, quantileOfSorted, range, sortedKnown } from '../statistics';
import { cellNumber, standsForNoNumber, type Cell } from '../table/cells';
import { isClock, isDate } from '../table/dates';
import type { Column } from '../table/column';
import type { Table } from '../table/table';
import { isRowNumber, looksSerial } from '../tasks/input-columns';
import { dot, unitLength } from '../vectors';
import type { ColumnProfile } from './answers';

const [SAMPLED_ROWS, MOST_COMPARED, EXAMPLES] = [2000, 200, 4];
const SAME = 0.9999;
/** What loggers write when a sensor gives nothing. */
const MARKS = /^-(9{2,}(\.9+)?|[12]00+|32768)$|^(9{3,}(\.9+)?|32767|65535|3276\.7)$/;

/** An end of the range that is such a mark, and lies well apart from the other values. */
function marksIn(sorted: Float64Array): string[] {
  return [sorted[0], sorted[sorted.length - 1]].flatMap((end) => {
    const others = MARKS.test(String(end)) ? sorted.filter((value) => value !== end) : new Float64Array();
    const [low, high] = [0, 1].map((share) => quantileOfSorted(others, share));
    const isApart = end < 0 ? low >= 0 || low - end > high - low : end - high > high - low;
    return others.length > 0 && isApart ? String(end) : [];
  });
}

function profileOf(column: Column): ColumnProfile {
  const { name, length, kind } = column;
  const numbers = new Float64Array(length);
  const words = new Set<string>();
  let gaps = 0;
  for (let row = 0; row < length; row++) {
    const cell = column.cell(row);
    numbers[row] = cellNumber(cell);
    if (cell === null || (kind === 'number' && typeof cell === 'string' && standsForNoNumber(cell))) gaps++;
    else if (words.size < EXAMPLES && (kind === 'text' || Number.isNaN(numbers[row]))) words.add(String(cell));
  }
  const profile = { name, type: kind, gaps, examples: [...words], twins: [], suspects: [] };
  if (kind === 'empty') return profile;
  if (kind === 'number') {
    const sorted = sortedKnown(numbers);
    const [least, most] = [sorted[0], sorted[sorted.length - 1]];
    const flaw = least === most ? 'constant' : words.size === 0 && isRowNumber(column) ? 'counter' : undefined;
    return {
      ...profile,
      ...(sorted.length > 0 && { range: [least, most], suspects: [...words, ...marksIn(sorted)] }),
      flaw,
    };
  }
  const [first] = words;
  if (isDate(first) || isClock(first))
    return { ...profile, type: 'date', range: [first, String(column.cell(length - 1) ?? '')] };
  const isSerial = column.isLabel && [...words].every(looksSerial);
  return { ...profile, flaw: words.size === 1 ? 'constant' : isSerial ? 'serial' : undefined };
}

/** Numbers agree if one is a multiple of the other, and names if each always goes with the same one. */
function fingerprintOf(cells: Cell[]) {
  const numbers = Float64Array.from(cells, cellNumber);
  const centre = mean(numbers);
  const codes = new Map<Cell, number>();
  const pattern = cells.map((cell) => codes.getOrInsert(cell, codes.size)).join();
  return {
    direction: unitLength(numbers.map((value) => value - centre || 0)),
    pattern: codes.size > 1 && codes.size <= cells.length / 4 ? pattern : undefined,
  };
}

export function profileColumns(table: Table): ColumnProfile[] {
  const profiles = table.names.map((name) => profileOf(table.column(name)));
  const rows = evenlySpread(range(table.rowCount), SAMPLED_ROWS);
  const prints = table.names
    .slice(0, MOST_COMPARED)
    .map((name) => fingerprintOf(rows.map((row) => table.column(name).cell(row))));
  prints.forEach((own, i) => {
    const isTwin = (other: typeof own) =>
      Math.abs(dot(own.direction, other.direction)) > SAME || (own.pattern && own.pattern === other.pattern);
    profiles[i].twins = prints.flatMap((other, j) =>
      j !== i && rows.length > 5 && isTwin(other) ? table.names[j] : [],
    );
  });
  return profiles;
}
