// A first choice of columns, for a person to correct.
import type { Table } from '../table/table';
import { findTask } from '../tasks/registry';
import type { ColumnProfile, TablePreview } from './answers';

type Guesses = TablePreview['guesses'];

const TIME = /^(time|date|minutes?|hours?|seconds?)|时间/i;
const GROUP = /^(run|batch|specimen|recording)\b|批次/i;
/** These name a run only if they count up, since shift 1 comes round again. */
const PERIOD = /^(shift|day|lot|cycle)\b|班次/i;
const RESULTS: Record<string, RegExp> = {
  compensate: /error|drift|deviation|offset|displacement|compensation|correction|^disp|^size|误差|偏差|补偿/i,
  'optimize-params': /^(r[aqzt]|mrr|rate)\b|roughness|energy|power|wear|force|\blife|粗糙度|能耗|磨损/i,
};

const countsUp = (values: Float64Array) => values.every((value, row) => row === 0 || value >= values[row - 1]);

function forRegression(task: string, table: Table, columns: ColumnProfile[]): Guesses {
  const isLog = task === 'compensate';
  const clocks = columns.filter(({ type, name }) => type === 'date' || (type === 'number' && TIME.test(name)));
  const time = isLog ? clocks[0]?.name : undefined;
  const group = columns.find(
    ({ name, type, flaw }) =>
      GROUP.test(name) ||
      (isLog && type === 'number' && !flaw && PERIOD.test(name) && countsUp(table.column(name).asNumbers())),
  )?.name;
  const free = columns.filter(({ name, type }) => name !== time && name !== group && type !== 'date');
  const numbers = free.flatMap(({ name, type, flaw }) => (type === 'number' && !flaw ? name : []));
  const named = numbers.filter((name) => RESULTS[task].test(name));
  const targets = named.length > 0 && named.length < numbers.length ? named : numbers.slice(-1);
  return { targets, time, group, inputs: free.flatMap(({ name }) => (targets.includes(name) ? [] : name)) };
}

export function guessColumns(task: string, table: Table, columns: ColumnProfile[], settings: unknown): Guesses {
  const ofType = (...types: string[]) => columns.flatMap(({ name, type }) => (types.includes(type) ? name : []));
  const usual =
    task in RESULTS
      ? forRegression(task, table, columns)
      : { inputs: task === 'green-score' ? ofType('number') : ofType('number', 'text') };
  const guesses: Guesses = { ...usual, ...findTask(task).guessColumns?.(table, settings) };
  const answers = [guesses.targets, guesses.label, guesses.route].flat();
  const isUnfit = (name: string) => {
    const { flaw, type, twins = [] } = columns.find((column) => column.name === name) ?? {};
    return flaw || type === 'empty' || twins.some((twin) => answers.includes(twin) && !guesses.route);
  };
  return { ...guesses, inputs: [guesses.inputs ?? []].flat().filter((name) => !isUnfit(name)) };
}
