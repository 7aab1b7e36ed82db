import { MachiningError } from '../errors';
import type { Column } from './column';
import { isClock, isDate, isDayAlone, orderShownBy, parseClock, parseDate, type DateOrder } from './dates';
import type { Table } from './table';

const DAY_MS = 86_400_000;

/** A logger that keeps the day and the time of day apart puts them side by side. */
function dayAndClock(table: Table, column: Column): [Column | undefined, Column | undefined] {
  const at = table.names.indexOf(column.name);
  const beside = (test: (text: string) => boolean) =>
    [table.names[at - 1], table.names[at + 1]]
      .flatMap((name) => (name === undefined ? [] : table.column(name)))
      .find(({ texts }) => test(texts[0] ?? ''));
  const [text] = column.texts;
  if (isDate(text) || !isClock(text))
    return [column, isDayAlone(text) ? beside((other) => isClock(other) && !isDate(other)) : undefined];
  return [beside(isDayAlone), column];
}

/** Times of day with no date pass midnight when they step far back. */
function clockTimes(column: Column): Float64Array {
  let [days, last] = [0, 0];
  return Float64Array.from({ length: column.length }, (_, row) => {
    const cell = column.cell(row);
    if (cell === null) return NaN;
    const time = parseClock(String(cell));
    if (Number.isNaN(time)) throw column.badCell(row, 'a time of day', cell);
    if (time < last - DAY_MS / 2) days++;
    return days * DAY_MS + (last = time);
  });
}

/** A column's numbers as they are, or its dates as milliseconds. */
export function timesOf(table: Table, name: string, stated: DateOrder | undefined): Float64Array {
  const column = table.column(name);
  if (column.kind !== 'text') return column.asNumbers();
  const [days, clock] = dayAndClock(table, column);
  if (!days) return clockTimes(column);
  const order = stated ?? orderShownBy(days.name, days.texts);
  return Float64Array.from({ length: table.rowCount }, (_, row) => {
    const cells = clock ? [days.cell(row), clock.cell(row)] : [days.cell(row)];
    if (cells.includes(null)) return NaN;
    const text = cells.join(' ');
    const time = parseDate(text, order);
    if (!Number.isNaN(time)) return time;
    if (order || !isDate(text))
      throw days.badCell(
        row,
        `a number, or a date such as 2026-03-04 08:15:00${order ? ` (the others are ${order})` : ''}`,
        text,
      );
    throw new MachiningError(
      'bad-table',
      `In column '${days.name}', '${text}' could have the day or the month first. Set dateOrder to day-first or month-first.`,
    );
  });
}
