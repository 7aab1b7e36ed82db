// Cuts recordings into windows, and chooses those to learn from.
import { MachiningError } from '../../errors';
import type { Shape } from '../../signals/signal';
import { clamp, deviation, mean, median, sum, thinClasses } from '../../statistics';
import { listNames } from '../../words';
import { isGap, type Series } from './channels';
import type { Recordings } from './recordings';

export interface Window {
  /** Its first sample in the recordings' series. */
  start: number;
  label: string;
  run: number;
}

/** With more of a channel missing, filling it in would be making it up. */
const MOST_MISSING = 0.25;
/** Fewer windows cannot be split in time and leave a gap. */
export const LEAST_WINDOWS = 5;
const MOST_CLASSES = 100;
/** Bounds the memory of a training, in features of one member. */
const MOST_FEATURES = 48e6;

export const byClass = <Item extends { label: string }>(items: Item[]) => Map.groupBy(items, ({ label }) => label);

/** Whether a series' values depend on those just before, as a signal's do and unrelated rows' do not. */
function hasMemory(series: Series): boolean {
  if (!(series instanceof Float64Array)) return false;
  const [centre, variance] = [mean(series), deviation(series) ** 2];
  return [1, 2, 3, 4].some((lag) => {
    const products = series.subarray(lag).map((value, i) => (value - centre) * (series[i] - centre));
    return Math.abs(mean(products)) > variance * Math.max(0.2, 5 / Math.sqrt(series.length));
  });
}

/** A whole run if runs are short cycles of one length, 1 for unrelated rows, and else as long as the data allows. */
export function chooseWindow({ stretches, series, hasRuns, clock }: Recordings): number {
  const lengths = stretches.map(({ length }) => length);
  const typical = median(lengths);
  if (hasRuns && lengths.length >= 20 && typical <= 1024 && lengths.every((each) => each === typical)) return typical;
  const { start, length } = stretches.reduce((longest, each) => (each.length > longest.length ? each : longest));
  const isSignal = hasRuns || clock || series.some((values) => hasMemory(values.slice(start, start + length)));
  const rowsOfClass = [...byClass(stretches).values()].map((own) => sum(own.map((each) => each.length)));
  const longest = Math.min(1024, typical, median(rowsOfClass) / 40, Math.max(16, Math.min(...rowsOfClass) / 10));
  return isSignal && longest >= 8 ? 2 ** Math.floor(Math.log2(longest)) : 1;
}

export function cutWindows({ stretches }: Recordings, length: number, stride: number): Window[] {
  return stretches.flatMap(({ start, label, run, length: samples }) =>
    Array.from({ length: Math.floor((samples - length) / stride) + 1 }, (_, i) => ({
      start: start + i * stride,
      label,
      run,
    })),
  );
}

/** How many samples lie in at least one of the windows, which are in order. */
export const samplesIn = (windows: Window[], length: number): number =>
  sum(windows.map(({ start }, i) => Math.min(length, (windows[i + 1]?.start ?? Infinity) - start)));

export function withoutGaps(windows: Window[], length: number, { series }: Recordings): Window[] {
  return series.reduce((whole, values) => {
    const gapsBefore = new Int32Array(values.length + 1);
    for (let i = 0; i < values.length; i++) gapsBefore[i + 1] = gapsBefore[i] + Number(isGap(values[i]));
    return whole.filter(({ start }) => gapsBefore[start + length] - gapsBefore[start] <= MOST_MISSING * length);
  }, windows);
}

/** A class can be validated if it has enough windows, or as few as two from different runs. */
export function withoutRareClasses(windows: Window[], length: number, hasRuns: boolean): Window[] {
  const classes = [...byClass(windows)];
  if (classes.length > MOST_CLASSES) {
    const some = listNames(classes.map(([label]) => label));
    throw new MachiningError('too-large', `There may be ${MOST_CLASSES} classes, but the labels are ${some}.`);
  }
  const isEnough = (own: Window[]) => samplesIn(own, length) >= LEAST_WINDOWS * length || (hasRuns && splitsByRun(own));
  const common = new Set(classes.flatMap(([label, own]) => (isEnough(own) ? label : [])));
  return windows.filter(({ label }) => common.has(label));
}

/** Whether enough of a class is left when its largest run is held out. */
export function splitsByRun(own: Window[]): boolean {
  const sizes = [...Map.groupBy(own, ({ run }) => run).values()].map(({ length }) => length);
  return sizes.every((size) => size <= 0.85 * own.length);
}

export function thinned(windows: Window[], { channels, length }: Shape): Window[] {
  const features = channels * Math.max(length, Math.min(8 * length, 1024));
  const room = clamp(Math.floor(MOST_FEATURES / features), 200, length < 8 ? 100_000 : 4000);
  return thinClasses(byClass(windows).values(), room, 2 * LEAST_WINDOWS).sort((a, b) => a.start - b.start);
}
