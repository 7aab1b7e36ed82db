import { MachiningError } from '../errors';
import type { Cell } from '../table/cells';
import type { Column } from '../table/column';
import type { Table } from '../table/table';
import { listNames } from '../words';

export interface CategoryInput {
  name: string;
  levels: string[];
}

const MAX_LEVELS = 100;
const MAX_INPUTS = 200;

export const isCategory = <Other extends object>(input: Other | CategoryInput): input is CategoryInput =>
  'levels' in input;

/** A column of text, or one that the setting categories names. */
export const holdsCategories = (table: Table, name: string, categories: string[]): boolean =>
  categories.includes(name) || table.column(name).kind === 'text';

export function describeCategory(name: string, cells: (string | null)[]): CategoryInput {
  const levels = [...new Set(cells)].filter((level) => level !== null).sort();
  if (levels.length <= MAX_LEVELS) return { name, levels };
  throw new MachiningError(
    'bad-table',
    `The input '${name}' has ${levels.length} different texts, such as '${levels[0]}'. A category may have ${MAX_LEVELS}.`,
  );
}

/** The named inputs or, with none named, every column that has no other part to play. */
export function inputNames(table: Table, named: string[], targets: string[], otherRoles: unknown[]): string[] {
  const isFree = (name: string) => !targets.includes(name) && !otherRoles.includes(name) && !table.column(name).isLabel;
  const names = named.length > 0 ? named : table.names.filter(isFree);
  const empty = names.find((name) => table.column(name).kind === 'empty');
  const twice = names.find((name) => targets.includes(name));
  if (empty) throw new MachiningError('bad-table', `The input '${empty}' has no values.`);
  if (twice) throw new MachiningError('bad-setting', `'${twice}' is both an input and a target.`);
  if (names.length === 0)
    throw new MachiningError('bad-table', `No column of ${listNames(table.names)} is left as an input.`);
  if (names.length > MAX_INPUTS)
    throw new MachiningError('too-large', `Name up to ${MAX_INPUTS} inputs, not ${names.length}.`);
  return names;
}

/** A row number or a clock, which may restart now and then. It tells where a row stood, and nothing of the machine. */
export function isCounter(values: Float64Array): boolean {
  const step = values[1] - values[0];
  let even = 0;
  for (let i = 1; i < values.length; i++) if (Math.abs(values[i] - values[i - 1] - step) < step / 2) even++;
  return even > 0.9 * values.length;
}

/** 1, 2, 3 and so on, from any start. */
export function isRowNumber(column: Column): boolean {
  const values = column.kind === 'number' ? column.asNumbers() : [];
  return values.length > 5 && values.every((value, row) => value === values[0] + row);
}

/** One word with a digit in it. Free text has spaces or Chinese. */
export const looksSerial = (cell: Cell): boolean => typeof cell === 'string' && /^[\w./-]*\d[\w./-]*$/.test(cell);
