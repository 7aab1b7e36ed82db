import { MachiningError, mustBe } from '../errors';
import { field, isRecord, type Row } from '../values';
import { listNames } from '../words';
import { cellNumber, standsForNoNumber, toCell, type Cell, type Gaps } from './cells';
import { parseDate, type DateOrder } from './dates';
import { withNames } from './names';

/**
 * A live record, with the expected and the optional fields in their known spelling.
 * One that has none of the expected fields is another kind of message, not a record with gaps.
 */
export function toRecord(payload: unknown, expected: readonly string[], optional: readonly string[] = []): Row {
  if (!isRecord(payload)) throw mustBe('bad-record', 'The record', `an object with ${listNames(expected)}`, payload);
  const record = withNames(payload, optional.length > 0 ? [...expected, ...optional] : expected);
  if (expected.length === 0 || expected.some((name) => Object.hasOwn(record, name))) return record;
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
  if (typeof cell === 'string' && Number.isNaN(number) && !standsForNoNumber(cell))
    throw mustBe('bad-value', `The field '${name}'`, 'a number', cell);
  return number;
}

/** Milliseconds since 1970, from those or from a date. */
export function toMoment(cell: Cell | undefined, subject: string, order?: DateOrder): number {
  const moment = typeof cell === 'string' ? parseDate(cell, order) : (cell ?? NaN);
  if (Math.abs(moment) < 8e15) return moment;
  throw mustBe(
    'bad-value',
    subject,
    'a date (03/04/2026 needs the setting dateOrder), or milliseconds since 1970',
    cell,
  );
}
