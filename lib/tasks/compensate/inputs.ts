import { clamp, mean, quantileOfSorted, sortedKnown } from '../../statistics';
import type { CategoryInput } from '../input-columns';
import type { Timeline } from './timeline';

export interface NumberInput {
  name: string;
  mean: number;
  /** The range that training covered. */
  low: number;
  high: number;
  /** How far beyond that range a live value is still trusted. */
  slack: number;
  /** The longest time for which training saw it unchanged. Absent if it never changed within a run. */
  longestUnchanged: number | undefined;
}

export interface Inputs {
  numbers: NumberInput[];
  categories: CategoryInput[];
}

/** The nearest value that may be trusted. NaN stays NaN, and so equals nothing. */
export const nearestTrusted = ({ low, high, slack }: NumberInput, value: number): number =>
  clamp(value, low - slack, high + slack);

export const isInRange = (input: NumberInput, value: number): boolean => nearestTrusted(input, value) === value;

/** Values this many widths of the middle nine tenths away from it are faults, such as a logged open circuit. */
const WILD = 5;

/** Turns wild values into gaps, in place, and counts them. One would ruin a fit, and widen the trusted range. */
export function removeWildValues(values: Float64Array): number {
  const sorted = sortedKnown(values);
  const [low, high] = [0.05, 0.95].map((share) => quantileOfSorted(sorted, share));
  const reach = WILD * (high - low);
  let removed = 0;
  for (let row = 0; reach > 0 && row < values.length; row++) {
    if (!(values[row] < low - reach || values[row] > high + reach)) continue;
    values[row] = NaN;
    removed++;
  }
  return removed;
}

/** The range of all but the outermost hundredth of the values, or of all where that would be a single point. */
export function usualRange(values: Float64Array): [low: number, high: number] {
  const sorted = sortedKnown(values);
  const [low, high] = [0.005, 0.995].map((share) => quantileOfSorted(sorted, share));
  return low < high ? [low, high] : [sorted[0], sorted[sorted.length - 1]];
}

function longestUnchanged(values: Float64Array, { runs, times, clock }: Timeline): number | undefined {
  let longest = 0;
  let changes = false;
  for (const rows of runs) {
    let first = -1;
    for (const row of rows) {
      if (Number.isNaN(values[row])) continue;
      changes ||= first >= 0 && values[row] !== values[first];
      if (values[row] !== values[first]) first = row;
      longest = Math.max(longest, times[row] - times[first] + clock.step);
    }
  }
  return changes ? longest : undefined;
}

export function describeNumber(name: string, values: Float64Array, timeline: Timeline): NumberInput {
  const [low, high] = usualRange(values);
  const slack = (high - low) / 2 || Math.abs(high) / 20;
  return { name, mean: mean(values), low, high, slack, longestUnchanged: longestUnchanged(values, timeline) };
}
