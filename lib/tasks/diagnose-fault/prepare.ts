// From the data to the windows that training uses.
import { MachiningError } from '../../errors';
import { rowOf } from '../../learners/features';
import { countKnown, sum } from '../../statistics';
import { listNames } from '../../words';
import { rowCounts } from '../reports';
import type { Data } from '../task';
import { describeInput, shapeOf, writeWindow } from './channels';
import { readRecordings, type Recordings } from './recordings';
import type { DiagnoseSettings } from './settings';
import {
  byClass,
  chooseWindow,
  cutWindows,
  LEAST_WINDOWS,
  samplesIn,
  thinned,
  withoutGaps,
  withoutRareClasses,
  type Window,
} from './windows';

const MOST_VALUES_IN_A_WINDOW = 2 ** 18;

/** The windows that are whole enough to use, and the rows that are in none of them, by reason. */
export function usableWindows(recordings: Recordings, length: number, stride: number) {
  const { stretches, rowsRead, series, roles } = recordings;
  const all = cutWindows(recordings, length, stride);
  if (all.length === 0) {
    const longest = stretches.reduce((most, stretch) => Math.max(most, stretch.length), 0);
    const message = `A window is ${length} samples, but no run has more than ${longest} in a row with one label.`;
    throw new MachiningError('too-little-data', message);
  }
  const windows = withoutGaps(all, length, recordings);
  if (windows.length === 0) {
    const isGappy = (i: number) => series[i] instanceof Float64Array && countKnown(series[i]) < series[i].length;
    const gappy = roles.inputs.flatMap(({ name }, i) => (isGappy(i) ? name : []));
    throw new MachiningError('too-little-data', `Every window has too many gaps in ${listNames(gappy)}.`);
  }
  const labelled = sum(stretches.map((stretch) => stretch.length));
  const skipped = {
    'no label, run or time': rowsRead - labelled,
    'in no whole window': labelled - samplesIn(all, length),
    'too many gaps': samplesIn(all, length) - samplesIn(windows, length),
  };
  return { windows, skipped };
}

export async function prepare({ source }: Data, settings: DiagnoseSettings) {
  const recordings = await readRecordings(source, settings);
  const { series, stretches, ...facts } = recordings;
  const length = settings.window ?? chooseWindow(recordings);
  const stride = settings.stride ?? length;
  const inputs = facts.roles.inputs.map(({ name }, i) => describeInput(name, series[i]));
  const shape = shapeOf(inputs, length);
  const width = shape.channels * length;
  if (width > MOST_VALUES_IN_A_WINDOW) {
    const message = `A window may hold ${MOST_VALUES_IN_A_WINDOW} values, not ${shape.channels} channels of ${length}.`;
    throw new MachiningError('too-large', message);
  }

  // Overlap gives more to learn from, but a stride that the user set may keep windows in step with a cycle.
  const usable = usableWindows(recordings, length, settings.stride ?? Math.ceil(length / 2));
  const common = withoutRareClasses(usable.windows, length, facts.hasRuns);
  const counts = byClass(common);
  const tooRare = [...byClass(stretches).keys()].filter((label) => !counts.has(label));
  if (common.length === 0) {
    const message = `No class has ${LEAST_WINDOWS} windows of ${length} samples. Record more, or shorten the window.`;
    throw new MachiningError('too-little-data', message);
  }
  const windows = thinned(common, shape);
  const lost = (before: Window[], after: Window[]) => samplesIn(before, length) - samplesIn(after, length);
  const rows = rowCounts(facts.rowsRead, {
    ...usable.skipped,
    'too little of its class': lost(usable.windows, common),
    'more than training needs': lost(common, windows),
  });

  const signals = { rows: windows.length, width, values: new Float32Array(windows.length * width) };
  windows.forEach(({ start }, row) => writeWindow(inputs, series, start, length, rowOf(signals, row)));
  const classes = [...counts.keys()];
  const classCounts = [...counts.values()].map((own) => own.length);
  const labels = Uint8Array.from(windows, ({ label }) => classes.indexOf(label));
  return { ...facts, inputs, shape, stride, windows, signals, classes, classCounts, labels, tooRare, rows };
}

export type Prepared = Awaited<ReturnType<typeof prepare>>;
