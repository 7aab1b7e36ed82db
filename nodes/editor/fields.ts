// What a form is made of, and which values its fields take.
import { hasVariable } from '../shared/variables';

export interface Field {
  name: string;
  kind: 'text' | 'number' | 'flag' | 'choice' | 'names' | 'rows' | 'property' | 'settings';
  value?: unknown;
  choices?: string[];
  /** The fields of each row. */
  columns?: Field[];
  required?: boolean;
  /** It names a column of the table, so those are offered. */
  isColumn?: boolean;
  /** The key of its words in the catalogue, where that is not its name. */
  words?: string;
}

export interface Section {
  /** A section with a title starts folded, unless it is `open`. */
  title?: string;
  open?: boolean;
  fields: Field[];
}

export type Row = Record<string, unknown>;

export const isBlank = (value: unknown): boolean => value === undefined || value === null || value === '';

export const joinNames = (names: unknown): unknown =>
  Array.isArray(names) ? names.map((name) => (/[,，]/.test(name) ? `"${name}"` : name)).join(', ') : names;

export const splitNames = (text: string): string[] =>
  (text.match(/\s*"[^"]*"|[^,，]+/g) ?? []).map((name) => name.trim().replace(/^"(.*)"$/, '$1')).filter(Boolean);

/** A flow written by hand may give goals and ranges by name, as a message does. */
export function asRows(given: unknown): Row[] {
  if (Array.isArray(given)) return given as Row[];
  return Object.entries(given ?? {}).map(([name, each]: [string, unknown]) =>
    typeof each === 'string'
      ? { name, aim: each.replace('ize', 'ise') }
      : Array.isArray(each)
        ? { name, values: each }
        : { name, ...(each as object) },
  );
}

export function isValid(field: Field, value: unknown): boolean {
  if (field.kind === 'rows' || field.kind === 'names') {
    const list = (typeof value === 'string' ? splitNames(value) : asRows(value)) as Row[];
    const rowsFit = list.every((row) => (field.columns ?? []).every((column) => isValid(column, row[column.name])));
    return rowsFit && (!field.required || list.length > 0);
  }
  if (isBlank(value)) return !field.required;
  if (hasVariable(value)) return true;
  if (field.kind === 'property') return RED.utils.validatePropertyExpression(value as string);
  return field.kind !== 'number' || Number.isFinite(Number(value));
}

export function defaultOf(field: Field): object {
  if (field.kind === 'settings') return { value: '', type: 'machining-settings', required: false };
  const empty = field.kind === 'names' || field.kind === 'rows' ? [] : field.kind === 'flag' ? false : '';
  return { value: field.value ?? empty, validate: (value: unknown) => isValid(field, value) };
}

const of =
  (kind: Field['kind']) =>
  (name: string, more: Partial<Field> = {}): Field => ({ name, kind, ...more });

/** What each node's HTML file describes its form with. */
export const kit = {
  text: of('text'),
  number: of('number'),
  flag: of('flag'),
  names: of('names'),
  rows: of('rows'),
  column: (name: string, more: Partial<Field> = {}) => of('text')(name, { isColumn: true, ...more }),
  choice: (name: string, choices: string[], more: Partial<Field> = {}) =>
    of('choice')(name, { choices, value: choices[0], ...more }),
  properties: ['property', 'outputProperty'].map((name) => of('property')(name, { value: 'payload' })),
  runtime: { title: 'runtime', fields: [of('settings')('settings')] },
};
