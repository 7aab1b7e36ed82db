import { types } from 'node:util';

/** One record: a table's row, or a live message's values. */
export type Row = Record<string, unknown>;

export const isRecord = (value: unknown): value is Row =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

export const isAbsent = (value: unknown): boolean => value === undefined || value === null || value === '';

/** Own properties only, so that a column may be called `constructor`. */
export const field = (row: Row, name: string): unknown => (Object.hasOwn(row, name) ? row[name] : undefined);

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GAP = /^(|na|n\/a|#n\/a|nan|null|-+|\?)$/i;
const DATE = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)? ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** NaN unless the text is a plain, finite number. `Number` alone would take '' and '0x10'. */
export function parseNumber(text: string): number {
  const value = NUMBER.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

/** Milliseconds since 1970 for a year-first date, in local time unless it names a zone. Otherwise NaN. */
export function parseDate(text: string): number {
  const parts = DATE.exec(text);
  if (!parts) return NaN;
  const [, year, month, day, hour = '0', minute = '00', second = '', zone = ''] = parts;
  const [mm, dd, hh] = [month, day, hour].map((part) => part.padStart(2, '0'));
  return Date.parse(`${year}-${mm}-${dd}T${hh}:${minute}${second.replace(',', '.')}${zone}`);
}

/** Digits that are a name rather than an amount: '007', or too many for a number to hold. */
export const isCode = (text: string): boolean => /^(0\d+|\d{16,})$/.test(text);

/** The values that stand for no value: the usual spellings, and the user's own. */
export class Gaps {
  private readonly texts: Set<string>;
  private readonly numbers: number[];

  constructor(missingValues: readonly string[]) {
    this.texts = new Set(missingValues);
    this.numbers = missingValues.map(parseNumber);
  }

  hasNumber(value: number): boolean {
    return Number.isNaN(value) || this.numbers.includes(value);
  }

  hasText(text: string): boolean {
    return GAP.test(text) || this.texts.has(text);
  }
}

/** A number, text, or null for a gap. */
export type Cell = number | string | null;

/** Any value as a cell, in a table and in a live record alike. Undefined when it cannot be one. */
export function toCell(value: unknown, gaps: Gaps): Cell | undefined {
  if (typeof value === 'number') return gaps.hasNumber(value) ? null : Number.isFinite(value) ? value : undefined;
  if (typeof value === 'string') {
    const text = value.trim();
    const number = parseNumber(text);
    if (Number.isNaN(number))
      return gaps.hasText(text) ? null : /^(true|false)$/i.test(text) ? +(text.length === 4) : text;
    return gaps.hasNumber(number) ? null : isCode(text) ? text : number;
  }
  if (value === null || value === undefined) return null;
  if (typeof value === 'boolean') return Number(value);
  if (typeof value === 'bigint') return toCell(String(value), gaps);
  return types.isDate(value) && !Number.isNaN(value.getTime()) ? value.toISOString() : undefined;
}

/** NaN for a gap, and for text that is no number. */
export const cellNumber = (cell: Cell): number => (typeof cell === 'string' ? parseNumber(cell) : (cell ?? NaN));
