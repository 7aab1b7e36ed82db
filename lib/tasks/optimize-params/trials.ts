// The trials that a model learns from.
import { MachiningError } from '../../errors';
import type { Report } from '../../results';
import { evenlySpread, pick, range, sortedKnown } from '../../statistics';
import type { Table } from '../../table/table';
import type { Row } from '../../values';
import { listNames } from '../../words';
import { describeCategory, holdsCategories, inputNames, isRowNumber } from '../input-columns';
import { rowCounts } from '../reports';
import type { OptimizeSettings } from './settings';
import { Space, type Factor } from './space';

export interface Trials {
  factors: Factor[];
  /** For each factor, its value in each trial. */
  settings: Float64Array[];
  /** NaN where a result was not measured. */
  results: { name: string; values: Float64Array }[];
  group: { name: string; values: (string | null)[] } | undefined;
}

/** More would slow a training and hardly change it. */
const MOST_TRIALS = 10_000;
const MOST_COORDINATES = 200;

export const trialCount = ({ settings }: Trials): number => settings[0].length;

export const valuesOf = ({ settings }: Trials, row: number): number[] => settings.map((values) => values[row]);

export const resultsOf = ({ results }: Trials, row: number): Record<string, number | null> =>
  Object.fromEntries(results.map(({ name, values }) => [name, Number.isNaN(values[row]) ? null : values[row]]));

export function rowsOf(trials: Trials, count: number): Row[] {
  const { factors, group } = trials;
  const space = new Space(factors);
  return Array.from(range(count), (row) => ({
    ...space.settingsOf(valuesOf(trials, row)),
    ...resultsOf(trials, row),
    ...(group && { [group.name]: group.values[row] }),
  }));
}

function namesIn(table: Table, settings: OptimizeSettings) {
  const { inputs, group, time, wishes } = settings;
  const ranged = wishes.ranges.map(([name]) => name);
  const wanted = wishes.goals.map(([name]) => name).filter((name) => ![...inputs, ...ranged].includes(name));
  const targets = settings.targets.length > 0 ? settings.targets : [...new Set(wanted)];
  if (targets.length === 0) {
    throw new MachiningError(
      'bad-setting',
      `Name the results in the setting targets. The columns are ${listNames(table.names)}.`,
    );
  }
  const numbering =
    inputs.length > 0 ? [] : table.names.filter((name) => !ranged.includes(name) && isRowNumber(table.column(name)));
  return { targets, inputs: inputNames(table, inputs, targets, [group, time, ...numbering]) };
}

/** `kept` are the rows of the table that became trials. */
export function readTrials(
  table: Table,
  settings: OptimizeSettings,
): { trials: Trials; kept: number[]; rows: Report['rows'] } {
  const { inputs, targets } = namesIn(table, settings);
  const columns = inputs.map((name) =>
    holdsCategories(table, name, settings.categories)
      ? table.column(name).asCategories()
      : table.column(name).asNumbers(),
  );
  const results = targets.map((name) => table.column(name).asNumbers());
  const complete = [...range(table.rowCount)].filter((row) =>
    columns.every((cells) => cells[row] !== null && !Number.isNaN(cells[row])),
  );
  const measured = complete.filter((row) => results.some((values) => !Number.isNaN(values[row])));
  if (measured.length === 0) {
    throw new MachiningError(
      'too-little-data',
      `No row has all of ${listNames(inputs)} and one of ${listNames(targets)}.`,
    );
  }
  const kept = evenlySpread(measured, MOST_TRIALS);
  const described = columns.map((cells, i) => {
    if (cells instanceof Float64Array) {
      const values = pick(cells, kept);
      const sorted = sortedKnown(values);
      return { values, factor: { name: inputs[i], low: sorted[0], high: sorted[sorted.length - 1] } };
    }
    const factor = describeCategory(
      inputs[i],
      kept.map((row) => cells[row]),
    );
    return { values: Float64Array.from(kept, (row) => factor.levels.indexOf(cells[row] ?? '')), factor };
  });
  const factors = described.map(({ factor }) => factor);
  if (new Space(factors).width > MOST_COORDINATES) {
    throw new MachiningError(
      'too-large',
      `The numbers and the levels of categories among the inputs may come to ${MOST_COORDINATES}.`,
    );
  }
  const groups = settings.group ? table.column(settings.group).asCategories() : [];
  const trials = {
    factors,
    settings: described.map(({ values }) => values),
    results: targets.map((name, i) => ({ name, values: pick(results[i], kept) })),
    group: settings.group ? { name: settings.group, values: kept.map((row) => groups[row]) } : undefined,
  };
  const rows = rowCounts(table.rowCount, {
    'a setting is missing': table.rowCount - complete.length,
    'no result': complete.length - measured.length,
    'more than training needs': measured.length - kept.length,
  });
  return { trials, kept, rows };
}
