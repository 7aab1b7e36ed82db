import { finished, pipeline } from 'node:stream/promises';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { MachiningError } from '../errors';
import { toCell, type Gaps } from './cells';
import { Column } from './column';
import { DecimalMarks, type DecimalMark } from './decimal-marks';
import { noSuchColumn, type Table } from './table';

export interface CsvOptions {
  decimal: DecimalMark | undefined;
  /** Columns kept exactly as written, such as a list of items. */
  verbatim: readonly string[];
}

const LENIENT: Options = { record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true, relax_quotes: true };
const DELIMITERS = ['\t', ';', ',', '|'];
const ONE_COLUMN = '\0';
const SEPARATOR_LINE = /^"?sep=(.)"?[\r\n]/i;
const SAMPLE_ROWS = 30;

const isBlank = (cell: string) => cell.trim() === '';

/** The delimiter that splits the most leading rows as it splits the header. */
function findDelimiter(start: string): string {
  const agreement = DELIMITERS.map((delimiter) => {
    const options = { ...LENIENT, delimiter, to: SAMPLE_ROWS, skip_empty_lines: true, skip_records_with_error: true };
    const [header = [], ...rows] = parseText(start, options);
    return header.length > 1 ? 1 + rows.filter((row) => row.length === header.length).length : 0;
  });
  const best = Math.max(...agreement);
  return best > 0 ? DELIMITERS[agreement.indexOf(best)] : ONE_COLUMN;
}

class TableBuilder {
  private columns: Column[] = [];
  private verbatim: boolean[] = [];
  private line = 0;
  private readonly lines: number[] = [];
  private readonly marks: DecimalMarks;

  constructor(
    private readonly gaps: Gaps,
    private readonly options: CsvOptions,
  ) {
    this.marks = new DecimalMarks(options.decimal);
  }

  private readonly nameRow = (row: number) => `row ${row + 1} (line ${this.lines[row]})`;

  add(cells: string[]): void {
    this.line++;
    if (cells.every(isBlank) || (this.line === 1 && /^sep=/i.test(cells[0]))) return;
    if (this.columns.length === 0) {
      this.columns = cells.map((name) => new Column(name.trim(), this.nameRow));
      this.verbatim = this.columns.map(({ name }) => this.options.verbatim.includes(name));
      return;
    }
    const row = this.lines.push(this.line) - 1;
    this.checkWidth(cells, row);
    let at = 0;
    const place = () => `${this.nameRow(row)}, column '${this.columns[at].name}'`;
    for (; at < this.columns.length; at++) {
      const text = (cells[at] ?? '').trim();
      this.columns[at].push(
        this.verbatim[at] ? text || null : (toCell(this.marks.plain(text, place), this.gaps) ?? null),
      );
    }
  }

  /** A row of another width may have shifted cells, or may have been cut off in the middle of a number. */
  private checkWidth(cells: string[], row: number): void {
    const { columns } = this;
    if (cells.length === columns.length) return;
    const surplus = cells.slice(columns.length).every(isBlank);
    if (surplus && columns.slice(cells.length).every(({ name }) => name === '')) return;
    throw new MachiningError(
      'bad-table',
      `In ${this.nameRow(row)} there are ${cells.length} cells, but the header has ${columns.length}. ` +
        'The first line must name the columns, and every row must be whole.',
    );
  }

  finish(): Table {
    this.marks.check();
    const named = this.columns.filter(({ name }) => name !== '');
    const names = named.map(({ name }) => name);
    const repeated = names.find((name, at) => names.indexOf(name) !== at);
    if (repeated) throw new MachiningError('bad-table', `Two columns are called '${repeated}'. Rename one.`);
    return {
      rowCount: this.lines.length,
      names,
      column(name) {
        if (!names.includes(name)) throw noSuchColumn(name, names);
        return named[names.indexOf(name)];
      },
      row: (index) => Object.fromEntries(named.map((column) => [column.name, column.cell(index)])),
    };
  }
}

/** Streams text into typed columns. The first chunk must hold the header and a few rows. */
export async function readCsv(chunks: AsyncGenerator<string>, gaps: Gaps, options: CsvOptions): Promise<Table> {
  const first = await chunks.next();
  const start = first.done ? '' : first.value.replace(/^\uFEFF/, '');
  if (start.includes('\0')) {
    await chunks.return(undefined);
    throw new MachiningError(
      'bad-table',
      'The table is not plain text. Save it as CSV, or set encoding (to utf-16le, say).',
    );
  }
  const builder = new TableBuilder(gaps, options);
  const parser = parse({ ...LENIENT, delimiter: SEPARATOR_LINE.exec(start)?.[1] ?? findDelimiter(start) });
  parser.on('data', (cells: string[]) => {
    try {
      builder.add(cells);
    } catch (error) {
      parser.destroy(error as Error);
    }
  });
  parser.write(start);
  try {
    await pipeline(chunks, parser);
    await finished(parser);
  } catch (error) {
    throw error instanceof CsvError
      ? new MachiningError('bad-table', `The table cannot be read. ${error.message}`)
      : error;
  }
  return builder.finish();
}
