import { types } from 'node:util';
import { isRecord, parseNumber } from '../values';

const GAP = /^(|n\.?a\.?|#?n\/a|#nv|nan|null|\\N|[-–—]+|\?|#(div\/0|value|num|ref|null|wert)!|#name\?)$/i;
/** Among names these are names, as in a finish of none. */
const NO_NUMBER = /^(none|nil|missing|无)$/i;

export const standsForNoNumber = (text: string): boolean => NO_NUMBER.test(text);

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
    return Number.isNaN(value) || (this.numbers.length > 0 && this.numbers.includes(value));
  }

  hasText(text: string): boolean {
    return GAP.test(text) || this.texts.has(text);
  }
}

/** Only the usual spellings. */
export const USUAL_GAPS = new Gaps([]);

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
  // Field nodes give one register as a list of one.
  if (types.isTypedArray(value) && value.length === 1) return toCell(value[0], gaps);
  // JSON, in which records reach the workers, turns such a list into {0: value}.
  if (isRecord(value) && Object.keys(value).join() === '0') return toCell(value[0], gaps);
  return types.isDate(value) && !Number.isNaN(value.getTime()) ? value.toISOString() : undefined;
}

/** NaN for a gap, and for text that is no number. */
export const cellNumber = (cell: Cell): number => (typeof cell === 'string' ? parseNumber(cell) : (cell ?? NaN));
