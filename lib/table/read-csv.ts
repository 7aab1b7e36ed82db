import { Readable } from 'node:stream';
import { parse, type ParseError } from 'papaparse';
import { MachiningError } from '../errors';
import { commonest } from '../statistics';
import { findHeader, hasWords, isBlank } from './header';
import { nameKey } from './names';
import type { Table } from './table';
import { SAMPLE_ROWS, TableBuilder, type CellOptions } from './table-builder';

const DELIMITERS = ['\t', ';', ',', '|'];
const ONE_COLUMN = '\0';
const SEPARATOR_LINE = /^"?sep=(.)"?.*/i;
/** A row is read anew with each chunk until it ends, so one that never does has to be cut short. */
const MOST_CHUNKS_IN_A_ROW = 8;

/** The delimiter that gives the most leading rows one width, and a header of that width. */
function findDelimiter(start: string, verbatim: readonly string[]): string {
  const firstLine = start.trimStart().split('\n', 1)[0].replaceAll('"', '');
  if (verbatim.map(nameKey).includes(nameKey(firstLine))) return ONE_COLUMN;
  const agreement = DELIMITERS.map((delimiter) => {
    const { data } = parse<string[]>(start, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
    const rows = data.filter((row) => !row.every(isBlank));
    const width = commonest(rows.flatMap(({ length }) => (length > 1 ? length : [])));
    if (width === 0) return 0;
    const fitting = rows.filter(({ length }) => length === width).length;
    if (rows[0].length > 1) return fitting;
    // Under a first line that it does not split, it may be a decimal comma, or stand within a text.
    const header = findHeader(rows);
    return header && header.names.length > 1 && hasWords(header) && fitting > rows.length / 2 ? fitting : 0;
  });
  const best = Math.max(...agreement);
  return best > 0 ? DELIMITERS[agreement.indexOf(best)] : ONE_COLUMN;
}

/** The parser takes one kind of line end, and a file that was edited can have several. */
async function* withLineFeeds(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let endedInReturn = false;
  for await (const chunk of chunks) {
    yield (endedInReturn ? chunk.replace(/^\n/, '') : chunk).replace(/\r\n?/g, '\n');
    endedInReturn = chunk.endsWith('\r');
  }
}

const quoteFault = (line: number) =>
  new MachiningError(
    'bad-table',
    `The row at line ${line} does not end. A quote in it may be left open, or not doubled within a cell.`,
  );

/** Streams text into typed columns. The first chunk must hold the header and a few rows. */
export async function readCsv(text: AsyncIterable<string>, options: CellOptions): Promise<Table> {
  const chunks = withLineFeeds(text);
  const start: string = (await chunks.next()).value ?? '';
  const stream = Readable.from(chunks);
  try {
    if (start.includes('\0'))
      throw new MachiningError(
        'bad-table',
        'The table is not plain text. Save it as CSV or .xlsx, or set encoding (to utf-16le, say).',
      );
    const delimiter = SEPARATOR_LINE.exec(start)?.[1] ?? findDelimiter(start, options.verbatim);
    const builder = new TableBuilder(options);
    let [line, emptyChunks] = [1, 0];
    const chunk = ({ data, errors }: { data: string[][]; errors: ParseError[] }) => {
      // A row that the chunk has cut is read again with the next.
      const fault = errors.find(({ row = 0 }) => row < data.length);
      emptyChunks = data.length > 0 ? 0 : emptyChunks + 1;
      if (fault || emptyChunks > MOST_CHUNKS_IN_A_ROW) throw quoteFault(line + (fault?.row ?? 0));
      for (const cells of data) builder.add(cells);
      line += data.length;
    };
    stream.unshift(start.replace(SEPARATOR_LINE, ''));
    await new Promise((complete, error) =>
      parse<string[]>(stream, { delimiter, newline: '\n', chunk, complete, error }),
    );
    return builder.finish();
  } finally {
    stream.destroy();
    await chunks.return(undefined);
  }
}
