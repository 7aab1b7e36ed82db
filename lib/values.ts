// Values as messages, forms and files give them.

/** One record: a table's row, or a live message's values. */
export type Row = Record<string, unknown>;

export const isRecord = (value: unknown): value is Row =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

export const isAbsent = (value: unknown): boolean => value === undefined || value === null || value === '';

/** Own properties only, so that a column may be called `constructor`. */
export const field = (row: Row, name: string): unknown => (Object.hasOwn(row, name) ? row[name] : undefined);

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const WIDE_OR_TYPOGRAPHIC = /[−–＋－．０-９]/;

export const plainDigits = (text: string): string => text.normalize('NFKC').replace(/[−–]/g, '-');

/** NaN unless the text is a plain, finite number. `Number` alone would take '' and '0x10'. */
export function parseNumber(text: string): number {
  if (!NUMBER.test(text))
    return WIDE_OR_TYPOGRAPHIC.test(text) && text.length < 40 ? parseNumber(plainDigits(text)) : NaN;
  const value = Number(text);
  return Number.isFinite(value) ? value : NaN;
}

/** To so many significant digits. The usual 12 only rid 0.1 + 0.2 of its last one. */
export const rounded = (value: number, digits = 12): number => Number(value.toPrecision(digits));
