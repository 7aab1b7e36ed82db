// Turns a file's rows into typed columns, as they stream in.
import { MachiningError } from '../errors';
import { toCell, type Gaps } from './cells';
import { Column } from './column';
import { DecimalMarks, type DecimalMark } from './decimal-marks';
import { checkHeader, findHeader, isBlank, type Header, type Written } from './header';
import { checkSize } from './limits';
import { nameKey } from './names';
import { tableOfColumns, type Table } from './table';
import { joinedOnTime } from './tag-logs';

export interface CellOptions {
  gaps: Gaps;
  decimal: DecimalMark | undefined;
  /** Columns kept exactly as written, such as a list of items. */
  verbatim: readonly string[];
}

export const SAMPLE_ROWS = 200;
const MOST_FOOTER_ROWS = 10;
const SUMMARY = /^((grand )?totals?|sum|summe|average|mean|count|min|max|合计|总计|平均值?)[:：]?$/i;

export class TableBuilder {
  private sample: Written[][] | undefined = [];
  private header: Header | undefined;
  private columns: Column[] = [];
  private verbatim: boolean[] = [];
  private line = 0;
  private readonly lines: number[] = [];
  /** Rows that are a footer if no data follows them. */
  private held: { cells: Written[]; line: number }[] = [];
  private readonly marks: DecimalMarks;

  constructor(private readonly options: CellOptions) {
    this.marks = new DecimalMarks(options.decimal);
  }

  private readonly nameRow = (row: number) => `row ${row + 1} (line ${this.lines[row]})`;

  add(cells: Written[]): void {
    checkSize(this.lines.length + 1, this.sample ? cells.length : this.columns.length);
    if (!this.sample) this.addBelowHeader(cells);
    else if (this.sample.push(cells) === SAMPLE_ROWS) this.begin(this.sample);
  }

  private begin(sample: Written[][]): void {
    this.header = findHeader(sample);
    if (!this.header) {
      this.line += sample.splice(0).length;
      return;
    }
    checkHeader(this.header);
    const verbatim = this.options.verbatim.map(nameKey);
    this.columns = this.header.names.map((name) => new Column(name, this.nameRow));
    this.verbatim = this.header.names.map((name) => verbatim.includes(nameKey(name)));
    this.sample = undefined;
    // Among baskets of numbers, one of words would look like a row of units.
    const dataAt = this.verbatim.includes(true) ? this.header.at + 1 : this.header.dataAt;
    this.line += dataAt;
    for (const cells of sample.slice(dataAt)) this.addBelowHeader(cells);
  }

  private addBelowHeader(cells: Written[]): void {
    this.line++;
    const first = cells.findIndex((cell) => !isBlank(cell));
    // Logs that were joined repeat their header.
    if (
      first < 0 ||
      (this.columns.length > 1 && this.columns.every(({ name }, at) => !name || String(cells[at]).trim() === name))
    )
      return;
    if (this.held.length < MOST_FOOTER_ROWS && this.couldBeFooter(cells, first))
      return void this.held.push({ cells, line: this.line });
    for (const row of this.held.splice(0)) this.addRow(row.cells, row.line);
    this.addRow(cells, this.line);
  }

  /** A total under a column that has no such value, or a remark under one of numbers or in a row of its own width. */
  private couldBeFooter(cells: Written[], first: number): boolean {
    const [text, column] = [String(cells[first]).trim(), this.columns.at(first)];
    if (this.columns.length < 2 || !/^[\p{L}#*`]/u.test(text)) return false;
    if (SUMMARY.test(text)) return !column?.has(text);
    return cells.findLastIndex((cell) => !isBlank(cell)) === first && (cells.length === 1 || column?.kind === 'number');
  }

  private addRow(cells: Written[], line: number): void {
    const { columns, marks, options } = this;
    const row = this.lines.push(line) - 1;
    if (cells.length !== columns.length) this.checkWidth(cells, row);
    let at = 0;
    const place = () => `${this.nameRow(row)}, column '${columns[at].name}'`;
    for (; at < columns.length; at++) {
      if (!columns[at].name) continue;
      const cell = cells[at] ?? '';
      if (this.verbatim[at]) columns[at].push(String(cell).trim() || null);
      else columns[at].push(toCell(typeof cell === 'number' ? cell : marks.read(cell, place), options.gaps) ?? null);
    }
  }

  /** A row of another width may have shifted cells, or may have been cut off in the middle of a number. */
  private checkWidth(cells: Written[], row: number): void {
    const { columns } = this;
    const lacking = columns.slice(cells.length);
    const channelsHaveEnded = this.header?.hasLabelledRows && lacking[0]?.name === columns[0].name;
    if (cells.slice(columns.length).every(isBlank) && (channelsHaveEnded || lacking.every(({ name }) => name === '')))
      return;
    const message = `In ${this.nameRow(row)} there are ${cells.length} cells, but the header has ${columns.length}. Every row must be whole.`;
    throw new MachiningError('bad-table', message);
  }

  finish(): Table {
    if (this.sample) this.begin(this.sample);
    this.marks.check();
    const named = this.columns.filter(({ name }) => name !== '');
    return this.header?.hasLabelledRows && named[0].name === 'Name' ? joinedOnTime(named) : tableOfColumns(named);
  }
}
