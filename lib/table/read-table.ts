import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { hasCode, MachiningError, messageOf, mustBe } from '../errors';
import { readCsv } from './read-csv';
import { MOST_WORKBOOK_MEGABYTES, readWorkbook } from './read-workbook';
import { tableOfRows, withColumnNames, type Table } from './table';
import type { TableOptions } from './table-options';
import { withTagsAsColumns } from './tag-logs';

/** Row objects, a table's bytes or text, or a file. */
export type TableSource = readonly unknown[] | Uint8Array | string | { filename: string };

const CHUNK_BYTES = 1 << 18;
const [ZIP, OLD_EXCEL] = ['504b0304', 'd0cf11e0'];

async function* chunksOf(source: Uint8Array | { filename: string }): AsyncGenerator<Uint8Array> {
  if (source instanceof Uint8Array) {
    for (let at = 0; at < source.length; at += CHUNK_BYTES) yield source.subarray(at, at + CHUNK_BYTES);
    return;
  }
  try {
    yield* createReadStream(source.filename, { highWaterMark: CHUNK_BYTES });
  } catch (error) {
    throw new MachiningError('bad-table', `The table cannot be read (${messageOf(error)}).`);
  }
}

async function* decode(chunks: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw error;
    throw new MachiningError(
      'bad-table',
      `The table is not ${encoding} text. Save it as CSV in UTF-8, or set encoding (to windows-1252, utf-16le or gbk, say).`,
    );
  }
}

async function readBytes(chunks: AsyncGenerator<Uint8Array>, options: TableOptions): Promise<Table> {
  const first: Uint8Array = (await chunks.next()).value ?? new Uint8Array();
  async function* upTo(most: number) {
    yield first;
    let bytes = first.length;
    for await (const chunk of chunks) {
      if ((bytes += chunk.length) > most)
        throw new MachiningError(
          'too-large',
          `The workbook has over ${MOST_WORKBOOK_MEGABYTES} MB. Save its table as CSV.`,
        );
      yield chunk;
    }
  }
  const signature = first.subarray(0, 4).toHex();
  try {
    if (signature === OLD_EXCEL)
      throw new MachiningError(
        'bad-table',
        'This is an .xls file, or has a password. Save it as .xlsx or CSV, with none.',
      );
    if (signature === ZIP) return await readWorkbook(await buffer(upTo(MOST_WORKBOOK_MEGABYTES * 1e6)), options);
    return await readCsv(decode(upTo(Infinity), getBOMEncoding(first) ?? options.encoding), options);
  } finally {
    await chunks.return(undefined);
  }
}

function read(source: TableSource, options: TableOptions): Promise<Table> | Table {
  if (Array.isArray(source)) return tableOfRows(source, options.gaps);
  if (typeof source === 'string') return readBytes(chunksOf(Buffer.from(source)), { ...options, encoding: 'utf-8' });
  if (source instanceof Uint8Array || (typeof source === 'object' && source !== null && 'filename' in source)) {
    return readBytes(chunksOf(source), options);
  }
  throw mustBe('bad-table', 'The table', 'a list of rows, CSV text or bytes, or a file', source);
}

/** Columns take the spelling that the settings have for them, or that a model has in `modelNames`. */
export async function readTable(
  source: TableSource,
  options: TableOptions,
  modelNames: readonly string[] = [],
): Promise<Table> {
  const table = withTagsAsColumns(await read(source, options), options.dateOrder);
  if (table.rowCount > 0) return withColumnNames(table, [...modelNames, ...options.names]);
  const advice =
    typeof source === 'string' && source.trim() ? ' A file is named in msg.filename, not in the payload.' : '';
  throw new MachiningError('too-little-data', `The table has no rows.${advice}`);
}
