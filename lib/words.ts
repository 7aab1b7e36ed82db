// Values as messages and reports show them.
import { rounded } from './values';

/** A value as an error message shows it: with its type, and never at great length. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `the text '${value.length > 60 ? `${value.slice(0, 60)}…` : value}'`;
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (value === undefined || value === null) return 'nothing';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes`;
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => `'${name}'`);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}

/** A number as a message shows it. */
export const brief = (value: number): number => (Number.isInteger(value) ? value : rounded(value, 5));

export const percent = (share: number): string => `${rounded(100 * share, share < 0.1 ? 2 : 3)}%`;
