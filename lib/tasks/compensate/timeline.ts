import { median, range } from '../../statistics';
import { intervals, inTimeOrder, rowsByGroup } from '../../table/row-order';
import type { Table } from '../../table/table';
import { timesOf } from '../../table/times';
import type { CompensateSettings } from './settings';

/** How a model reads time. All lengths are in the time column's unit: milliseconds for dates, rows without a column. */
export interface Clock {
  column: string | undefined;
  dates: boolean;
  /** The usual interval between rows. */
  step: number;
  /** With numbers for time, a longer pause than this starts a new run. */
  longestPause: number;
  /** Whether the training log had rows with the same time. */
  repeats: boolean;
}

/** A log's rows, sorted into runs. */
export interface Timeline {
  clock: Clock;
  times: Float64Array;
  /** Each row's group, numbered in order of appearance. */
  groups: Int32Array | undefined;
  runs: Int32Array[];
  /** The length of a typical run. */
  duration: number;
}

/** A pause of so many usual intervals means that the machine or the logger was off. */
const PAUSE_STEPS = 100;
const SHORTEST_RUN = 4;

export function readTimeline(
  table: Table,
  {
    group,
    time,
    historyExpiryMs,
    table: { dateOrder },
  }: Pick<CompensateSettings, 'group' | 'time' | 'historyExpiryMs' | 'table'>,
): Timeline {
  const everyRow = range(table.rowCount);
  const times = time ? timesOf(table, time, dateOrder) : new Float64Array(table.rowCount);
  const dates = time !== undefined && table.column(time).kind === 'text';
  const timed = everyRow.filter((row) => !Number.isNaN(times[row]));
  const members = rowsByGroup(table, group, timed);
  const groups = new Int32Array(table.rowCount);
  members.forEach((rows, number) => rows.forEach((row) => (groups[row] = number)));
  // Groups such as single parts keep validation honest, but say nothing of when the machine started.
  const groupsAreRuns = group !== undefined && median(members.map((rows) => rows.length)) >= SHORTEST_RUN;
  const sequences = (groupsAreRuns ? members : [members.flat().sort((a, b) => a - b)])
    .filter((rows) => rows.length > 0)
    .map((rows) => inTimeOrder(rows, times, !dates && !groupsAreRuns));
  if (!time) for (const rows of sequences) rows.forEach((row, place) => (times[row] = place));

  const pauses = sequences.map((rows) => intervals(rows, times));
  const step = median(pauses.map((list) => median(list.filter((interval) => interval > 0)))) || 1;
  const breakAbove = dates ? Math.max(historyExpiryMs, 2 * step) : PAUSE_STEPS * step;
  const runs = sequences.flatMap((rows, number) => {
    const starts = [0];
    pauses[number].forEach((interval, i) => (interval < 0 || interval > breakAbove) && starts.push(i + 1));
    return starts.map((start, i) => Int32Array.from(rows.slice(start, starts[i + 1])));
  });
  const durations = runs.map((rows) => times[rows[rows.length - 1]] - times[rows[0]]);
  const duration = median(durations);
  const repeats = pauses.some((list) => list.includes(0));
  const clock = { column: time, dates, step, longestPause: Math.max(breakAbove, dates ? 0 : duration), repeats };
  return { clock, times, groups: group ? groups : undefined, runs, duration };
}
