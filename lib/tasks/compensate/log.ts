// A machine log as the learners see it.
import { MachiningError } from '../../errors';
import { rowOf, type Features } from '../../learners/features';
import { countKnown, pick } from '../../statistics';
import { readTable } from '../../table/read-table';
import { withNames } from '../../table/names';
import type { Table } from '../../table/table';
import { isRecord } from '../../values';
import type { Data } from '../task';
import type { FeatureLayout } from './feature-layout';
import { newRun } from './run';
import type { CompensateSettings } from './settings';
import type { Timeline } from './timeline';

/** Fields that `learn` adds to its rows: the run, and the gauge readings before the applied offset was added back. */
export const RUN_FIELD = '$run';
export const GAUGED_FIELD = '$gauged';

/**
 * Rows that a filter removed return without their targets. Their inputs are still part of the machine's history,
 * and without its first rows a run's rises would count from the wrong start.
 */
export async function readLog(
  { source, removed = [] }: Data,
  settings: CompensateSettings,
  targets: string[],
  inputs: string[] = [],
): Promise<Table> {
  const names = [...inputs, ...targets, ...targets.map((name) => settings.ruleFor(name).appliedColumn)];
  if (removed.length === 0 || !Array.isArray(source)) return readTable(source, settings.table, names);
  const blank = Object.fromEntries(targets.map((name) => [name, null]));
  const returning = new Map(removed.map(({ index, row }) => [index, { ...withNames(row, targets), ...blank }]));
  let taken = 0;
  const rows = Array.from(
    { length: source.length + removed.length },
    (_, i): unknown => returning.get(i) ?? source[taken++],
  );
  return readTable(
    rows.map((row) => (isRecord(row) ? withNames(row, targets) : row)),
    settings.table,
    names,
  );
}

export const groupColumn = (table: Table, settings: CompensateSettings): string | undefined =>
  table.names.includes(RUN_FIELD) ? RUN_FIELD : settings.group;

/** A target as it would have been with no offset in force. Where the applied offset is a gap, so is the target. */
export function uncompensatedTarget(table: Table, name: string, settings: CompensateSettings): Float64Array {
  const gauged = table.column(name).asNumbers();
  if (countKnown(gauged) === 0) throw new MachiningError('too-little-data', `The target '${name}' has no values.`);
  const { appliedColumn, factor } = settings.ruleFor(name);
  if (!table.names.includes(appliedColumn)) return gauged;
  const applied = table.column(appliedColumn).asNumbers();
  return gauged.map((value, row) => value + applied[row] / factor);
}

export interface Columns {
  numbers: Float64Array[];
  categories: (string | null)[][];
}

/** Plays every run through the layout, and keeps the features of `wanted`, which is in the runs' order. */
export function featuresOf(
  layout: FeatureLayout,
  columns: Columns,
  { runs, times }: Timeline,
  wanted: Int32Array,
): Features {
  const width = layout.names.length;
  const features = { rows: wanted.length, width, values: new Float64Array(wanted.length * width) };
  const unwanted = new Float64Array(width);
  const numbers = new Float64Array(columns.numbers.length);
  let kept = 0;
  for (const rows of runs) {
    const run = { ...newRun(), startTime: times[rows[0]] };
    for (const row of rows) {
      columns.numbers.forEach((values, i) => (numbers[i] = values[row]));
      const reading = { numbers, categories: columns.categories.map((cells) => cells[row]), time: times[row] };
      layout.write(row === wanted[kept] ? rowOf(features, kept++) : unwanted, reading, run);
    }
  }
  return features;
}

export const rowsInOrder = ({ runs }: Timeline): Int32Array => Int32Array.from(runs.flatMap((rows) => [...rows]));

export const withTarget = (rows: Int32Array, targets: Float64Array[]): Int32Array =>
  rows.filter((row) => targets.some((values) => !Number.isNaN(values[row])));

export const pickAll = (columns: Float64Array[], rows: Int32Array): Float64Array[] =>
  columns.map((values) => pick(values, rows));
