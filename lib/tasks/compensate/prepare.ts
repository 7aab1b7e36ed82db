import { MachiningError } from '../../errors';
import { columnOf, type Features } from '../../learners/features';
import { countKnown, deviation, evenlySpread, mean } from '../../statistics';
import type { Table } from '../../table/table';
import { listNames } from '../../words';
import { describeCategory, holdsCategories, inputNames } from '../input-columns';
import { rowCounts } from '../reports';
import { chooseHistory, FeatureLayout } from './feature-layout';
import { describeNumber, removeWildValues } from './inputs';
import {
  featuresOf,
  GAUGED_FIELD,
  groupColumn,
  pickAll,
  rowsInOrder,
  RUN_FIELD,
  uncompensatedTarget,
  withTarget,
} from './log';
import type { CompensateSettings } from './settings';
import type { CompensateState } from './state';
import { readTimeline, type Timeline } from './timeline';

const LEAST_ROWS = 10;
/** More rows than this cost time and memory, and change the fit little. All of them still shape the history. */
const MOST_ROWS = 50_000;
const MOST_FEATURES = 1500;

/** Leaves out rows that follow far sooner than usual, so that a run logged quickly does not outweigh the rest. */
function evenlySpaced(rows: Int32Array, { times, clock }: Timeline): Int32Array {
  let last = NaN;
  return rows.filter((row) => {
    if (times[row] > last && times[row] - last < 0.6 * clock.step) return false;
    last = times[row];
    return true;
  });
}

export function standardise(features: Features, { centre, scale }: CompensateState['scaling']): Features {
  const { values, width } = features;
  for (let start = 0; start < values.length; start += width) {
    for (let j = 0; j < width; j++) values[start + j] = (values[start + j] - centre[j]) / scale[j];
  }
  return features;
}

/** A deviation that is only rounding noise counts as none. */
export function spreadOf(values: Float64Array): number {
  const spread = deviation(values);
  return spread > 1e-12 * Math.abs(mean(values)) ? spread : 0;
}

/** Everything between a table and a learner: runs, gaps, history and scaling. */
export function prepare(table: Table, settings: CompensateSettings) {
  if (settings.targets.length === 0) {
    throw new MachiningError(
      'bad-setting',
      `Set targets to the columns to predict. The table has ${listNames(table.names)}.`,
    );
  }
  const { group, time } = settings;
  const targets = settings.targets.map((name) => uncompensatedTarget(table, name, settings));
  const applied = settings.targets.map((name) => settings.ruleFor(name).appliedColumn);
  const names = inputNames(table, settings.inputs, settings.targets, [
    group,
    time,
    RUN_FIELD,
    GAUGED_FIELD,
    ...applied,
  ]);
  const categoryNames = names.filter((name) => holdsCategories(table, name, settings.categories));
  const numberNames = names.filter((name) => !categoryNames.includes(name));
  const columns = {
    numbers: numberNames.map((name) => table.column(name).asNumbers()),
    categories: categoryNames.map((name) => table.column(name).asCategories()),
  };
  const repairs = [...columns.numbers, ...targets].map((values, i) => ({
    column: [...numberNames, ...settings.targets][i],
    gaps: values.length - countKnown(values),
    wild: removeWildValues(values),
  }));
  columns.categories.forEach((cells, i) => {
    repairs.push({ column: categoryNames[i], gaps: cells.filter((cell) => cell === null).length, wild: 0 });
  });

  const timeline = readTimeline(table, { ...settings, group: groupColumn(table, settings) });
  const placed = rowsInOrder(timeline);
  const labelled = withTarget(placed, targets);
  const rows = new Int32Array(evenlySpread(settings.history ? evenlySpaced(labelled, timeline) : labelled, MOST_ROWS));
  const truths = pickAll(targets, rows);
  truths.forEach((values, t) => {
    if (countKnown(values) >= LEAST_ROWS) return;
    const found = `${countKnown(values)} usable rows have the target '${settings.targets[t]}'`;
    throw new MachiningError('too-little-data', `Only ${found}; at least ${LEAST_ROWS} are needed.`);
  });

  const inputs = {
    numbers: numberNames.map((name, i) => describeNumber(name, columns.numbers[i], timeline)),
    categories: categoryNames.map((name, i) => describeCategory(name, columns.categories[i])),
  };
  const history = settings.history ? chooseHistory(timeline) : undefined;
  const layout = new FeatureLayout(inputs, history);
  if (layout.names.length > MOST_FEATURES) {
    throw new MachiningError(
      'too-large',
      `The inputs make ${layout.names.length} features, and ${MOST_FEATURES} is the most. Name fewer inputs.`,
    );
  }
  const features = featuresOf(layout, columns, timeline, rows);
  const unscaled = settings.method === 'paper' && !settings.paper.scaling;
  const perFeature = (measure: (values: Float64Array) => number, otherwise: number) =>
    Float64Array.from(layout.names, (_, j) => (unscaled ? otherwise : measure(columnOf(features, j))));
  // A feature that never varied has taught nothing, and would meet a network's untrained weights. It is scaled to 0.
  const scaling = { centre: perFeature(mean, 0), scale: perFeature((values) => spreadOf(values) || Infinity, 1) };
  return {
    reading: { inputs, clock: timeline.clock, history, scaling },
    layout,
    timeline,
    rows,
    features: standardise(features, scaling),
    truths,
    repairs: repairs.filter(({ gaps, wild }) => gaps + wild > 0),
    rowCounts: rowCounts(table.rowCount, {
      'has no time or group': table.rowCount - placed.length,
      'has no target, so it counts as history only': placed.length - labelled.length,
      'thinned out, so it counts as history only': labelled.length - rows.length,
    }),
  };
}

export type Prepared = ReturnType<typeof prepare>;
