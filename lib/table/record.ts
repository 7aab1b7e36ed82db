import { listNames, MachiningError, mustBe } from '../errors';
import { cellNumber, field, isRecord, parseDate, toCell, type Cell, type Gaps, type Row } from './cells';

/** A live record. One that has none of the expected fields is another kind of message, not a record with gaps. */
export function toRecord(payload: unknown, expected: readonly string[]): Row {
  if (!isRecord(payload)) throw mustBe('bad-record', 'The record', `an object with ${listNames(expected)}`, payload);
  if (expected.length === 0 || expected.some((name) => Object.hasOwn(payload, name))) return payload;
  const found = listNames(Object.keys(payload)) || 'no fields';
  throw new MachiningError('bad-record', `The record has none of ${listNames(expected)}. It has ${found}.`);
}

export function recordCell(record: Row, name: string, gaps: Gaps): Cell {
  const cell = toCell(field(record, name), gaps);
  if (cell === undefined) throw mustBe('bad-value', `The field '${name}'`, 'a number or text', record[name]);
  return cell;
}

/** NaN for a gap. */
export function recordNumber(record: Row, name: string, gaps: Gaps): number {
  const cell = recordCell(record, name, gaps);
  const number = cellNumber(cell);
  if (cell !== null && Number.isNaN(number)) throw mustBe('bad-value', `The field '${name}'`, 'a number', cell);
  return number;
}

/** Milliseconds since 1970, from those or from a date. */
export function toMoment(cell: Cell | undefined, subject: string): number {
  const moment = typeof cell === 'string' ? parseDate(cell) : (cell ?? NaN);
  if (Math.abs(moment) < 8e15) return moment;
  throw mustBe('bad-value', subject, 'a date with the year first, or milliseconds since 1970', cell);
}
