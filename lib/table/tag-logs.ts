// Logs that keep each signal apart become one table, with a row for each time and a column for each signal.
import { commonest, range } from '../statistics';
import type { Cell } from './cells';
import { Column } from './column';
import type { DateOrder } from './dates';
import { checkSize } from './limits';
import { nameKey } from './names';
import { tableOfColumns, type Table } from './table';
import { timesOf } from './times';

const ROLES = {
  tag: /^((var|tag|variable|signal|item|point)(name|path)?|name|变量名?|标签名?|测点)$/,
  value: /^((var|tag)?value|val|数?值)$/,
  time: /^(time(string|stamp)?|t|date(and)?time|date|时间戳?)$/,
  quality: /^(validity|quality|status|质量)$/,
  idle: /^(timems|millitm|marker|units?|id)$/,
};
/** An HMI logs its own starts and stops among the tags. */
const MARKER = /^\$\w+\$$/;

class Series {
  private readonly rows: { time: number; written: Cell }[] = [];
  private readonly rowAt = new Map<number, number>();
  private readonly cells = new Map<string, Cell[]>();

  /** A second value for one time opens another row, so that none is lost. */
  add(name: string, time: number, written: Cell, value: Cell): void {
    const cells = this.cells.getOrInsert(name, []);
    let row = this.rowAt.get(time);
    if (row === undefined || cells[row] !== undefined)
      this.rowAt.set(time, (row = this.rows.push({ time, written }) - 1));
    checkSize(this.rows.length, this.cells.size + 1);
    cells[row] = value;
  }

  toTable(timeName: string): Table {
    const order = [...this.rows.keys()].sort((a, b) => this.rows[a].time - this.rows[b].time);
    const named: [string, Cell[]][] = [[timeName, this.rows.map(({ written }) => written)], ...this.cells];
    return tableOfColumns(
      named.map(([name, cells]) => {
        const column = new Column(name, (row) => `the row for ${this.rows[order[row]].written}`);
        for (const row of order) column.push(cells[row] ?? null);
        return column;
      }),
    );
  }
}

/** A scope writes a column of times, each under the same heading, before each group of channels. */
export function joinedOnTime(columns: Column[]): Table {
  const series = new Series();
  let times: Float64Array = new Float64Array();
  for (const column of columns) {
    if (column.name === columns[0].name) times = column.asNumbers();
    else times.forEach((time, row) => Number.isNaN(time) || series.add(column.name, time, time, column.cell(row)));
  }
  return series.toTable('time');
}

/** WinCC's validity is 1 when good. OPC Classic has 192 and up, and other loggers mostly write their good value. */
function goodnessOf(column: Column): (row: number) => boolean {
  if (column.kind !== 'number') return (row) => /^(good|ok|$)/i.test(String(column.cell(row) ?? ''));
  const codes = column.asNumbers();
  const isClassic = (code: number) => code >= 192 && code < 256;
  if (codes.some(isClassic)) return (row) => isClassic(codes[row]);
  const good = nameKey(column.name) === 'validity' ? 1 : commonest(codes);
  return (row) => codes[row] === good;
}

/** Any other table comes back as it is. */
export function withTagsAsColumns(table: Table, dateOrder: DateOrder | undefined): Table {
  const roleOf = (name: string) =>
    Object.entries(ROLES).find(([, pattern]) => pattern.test(nameKey(name).replace(/[ _-]/g, '')))?.[0];
  const {
    tag: [tag] = [],
    value: [value, ...values] = [],
    time: [time] = [],
    quality: [quality] = [],
    other,
  } = Object.groupBy(table.names, (name) => roleOf(name) ?? 'other');
  if (!tag || !value || !time || other || values.length > 0 || table.column(tag).kind !== 'text') return table;
  const times = timesOf(table, time, dateOrder);
  const isGood = quality ? goodnessOf(table.column(quality)) : () => true;
  const [names, readings, isDated] = [
    table.column(tag).asCategories(),
    table.column(value),
    table.column(time).kind === 'text',
  ];
  const series = new Series();
  for (const row of range(table.rowCount)) {
    const name = names[row];
    if (name === null || MARKER.test(name) || Number.isNaN(times[row])) continue;
    series.add(
      name,
      times[row],
      isDated ? new Date(times[row]).toISOString() : times[row],
      isGood(row) ? readings.cell(row) : null,
    );
  }
  return series.toTable(time);
}
