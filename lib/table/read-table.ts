import { createReadStream } from 'node:fs';
import { hasCode, MachiningError, messageOf, mustBe } from '../errors';
import type { SettingsReader } from '../settings';
import { Gaps } from './cells';
import { DECIMAL_MARKS } from './decimal-marks';
import { readCsv, type CsvOptions } from './read-csv';
import { tableOfRows, type Table } from './table';

/** Row objects, a table's bytes or text, or a file. */
export type TableSource = readonly unknown[] | Uint8Array | string | { filename: string };

export interface TableOptions extends CsvOptions {
  encoding: string;
  gaps: Gaps;
}

const CHUNK_BYTES = 1 << 18;

export function readTableOptions(settings: SettingsReader): TableOptions {
  const encoding = settings.text('encoding') ?? 'utf-8';
  try {
    new TextDecoder(encoding).decode();
  } catch {
    settings.refuse('encoding', 'an encoding such as utf-8, utf-16le, windows-1252 or gbk');
  }
  const gaps = new Gaps(settings.names('missingValues'));
  return { encoding, gaps, decimal: settings.choice('decimal', DECIMAL_MARKS), verbatim: [] };
}

function* slices(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

async function* decode(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>, encoding: string) {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    const problem = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')
      ? `The table is not ${encoding} text. Save it as CSV in UTF-8, or set encoding (to windows-1252, utf-16le or gbk, say).`
      : `The table cannot be read (${messageOf(error)}).`;
    throw new MachiningError('bad-table', problem);
  }
}

function read(source: TableSource, options: TableOptions): Promise<Table> | Table {
  const fromText = (chunks: AsyncGenerator<string>) => readCsv(chunks, options.gaps, options);
  if (Array.isArray(source)) return tableOfRows(source, options.gaps);
  if (typeof source === 'string') return fromText(decode(slices(Buffer.from(source)), 'utf-8'));
  if (source instanceof Uint8Array) return fromText(decode(slices(source), options.encoding));
  if (typeof source === 'object' && source !== null && 'filename' in source) {
    return fromText(decode(createReadStream(source.filename, { highWaterMark: CHUNK_BYTES }), options.encoding));
  }
  throw mustBe('bad-table', 'The table', 'a list of rows, CSV text or bytes, or a file', source);
}

export async function readTable(source: TableSource, options: TableOptions): Promise<Table> {
  const table = await read(source, options);
  if (table.rowCount > 0) return table;
  const advice =
    typeof source === 'string' && source.trim() ? ' A file is named in msg.filename, not in the payload.' : '';
  throw new MachiningError('too-little-data', `The table has no rows.${advice}`);
}
