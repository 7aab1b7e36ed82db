// Reads a live payload: one sample, a list of samples, or a list of values for each channel.
import { MachiningError, mustBe } from '../../errors';
import { cellNumber, toCell, type Cell, type Gaps } from '../../table/cells';
import { withNames } from '../../table/names';
import { toRecord } from '../../table/record';
import { field, isRecord, type Row } from '../../values';
import { listNames } from '../../words';
import type { Series } from './channels';

export interface Field {
  name: string;
  kind: 'number' | 'category' | 'any';
  /** It may be left out. */
  optional?: boolean;
}

export interface Samples {
  length: number;
  /** Whether they came as a list, however short. */
  isList: boolean;
  /** For each field its values, with NaN for a number's gap. A value that was given once for a whole list is repeated. */
  columns: Series[];
  /** For each field, whether it was given for every sample. */
  varies: boolean[];
}

/** A Buffer's bytes could stand for numbers of any width. */
export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && !Buffer.isBuffer(value) && 'length' in value);

const place = (i: number, length: number) => (length > 1 ? ` in sample ${i + 1}` : '');

function cellAt(values: ArrayLike<unknown>, i: number, { name, kind }: Field, gaps: Gaps): Cell {
  const cell = toCell(values[i], gaps);
  const isText = typeof cell === 'string' && Number.isNaN(cellNumber(cell));
  if (cell !== undefined && !(kind === 'number' && isText))
    return kind === 'category' ? (cell?.toString() ?? null) : cell;
  const expected = kind === 'number' ? 'a number' : 'a number or text';
  throw mustBe('bad-value', `The channel '${name}'${place(i, values.length)}`, expected, values[i]);
}

/** A single value is repeated to the length. */
function seriesOf(given: unknown, length: number, wanted: Field, gaps: Gaps): Series {
  if (!isList(given)) {
    const cell = cellAt([given], 0, wanted, gaps);
    return wanted.kind === 'number' ? new Float64Array(length).fill(cellNumber(cell)) : Array<Cell>(length).fill(cell);
  }
  if (wanted.kind !== 'number') return Array.from({ length }, (_, i) => cellAt(given, i, wanted, gaps));
  const numbers = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    const value = given[i];
    const isPlain = typeof value === 'number' && Number.isFinite(value) && !gaps.hasNumber(value);
    numbers[i] = isPlain ? value : cellNumber(cellAt(given, i, wanted, gaps));
  }
  return numbers;
}

function checkChannels(record: Row, required: string[], where: string): void {
  const missing = required.filter((name) => !Object.hasOwn(record, name));
  if (missing.length === 0) return;
  const found = listNames(Object.keys(record)) || 'no fields';
  throw new MachiningError('bad-record', `The channel ${listNames(missing)} is missing${where}. There is ${found}.`);
}

/** Each field's value, or list of values. */
function byField(payload: unknown, fields: Field[]): unknown[] {
  const names = fields.map(({ name }) => name);
  const required = fields.flatMap(({ name, optional }) => (optional ? [] : name));
  if (Array.isArray(payload) && isRecord(payload[0])) {
    const records = payload.map((sample, i) => {
      if (!isRecord(sample))
        throw mustBe('bad-record', `Sample ${i + 1}`, `an object with ${listNames(required)}`, sample);
      const record = withNames(sample, names);
      checkChannels(record, required, place(i, payload.length));
      return record;
    });
    return fields.map(({ name }) =>
      Object.hasOwn(records[0], name) ? records.map((record) => field(record, name)) : undefined,
    );
  }
  const isBare = required.length === 1 && (isList(payload) || typeof payload === 'number');
  const record = isBare ? { [required[0]]: payload } : toRecord(payload, required, names);
  checkChannels(record, required, '');
  return fields.map(({ name }) => field(record, name));
}

export function readSamples(payload: unknown, fields: Field[], gaps: Gaps): Samples {
  const given = byField(payload, fields);
  const lists = given.flatMap((values, i) => (isList(values) ? { name: fields[i].name, length: values.length } : []));
  const length = lists.length > 0 ? Math.max(...lists.map((list) => list.length)) : 1;
  const short = lists.find((list) => list.length < length || length === 0);
  if (short) {
    const others = length > 0 ? `, where another has ${length}` : '';
    throw new MachiningError('bad-record', `The channel '${short.name}' has ${short.length} values${others}.`);
  }
  const columns = given.map((values, i) => seriesOf(values, length, fields[i], gaps));
  return { length, isList: lists.length > 0, columns, varies: given.map(isList) };
}
