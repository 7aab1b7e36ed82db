import { mean, median, quantile } from '../../statistics';

/** How the training data was sampled, in the time column's unit: milliseconds for dates. */
export interface Clock {
  column: string;
  dates: boolean;
  /** The mean interval between samples. */
  step: number;
  /** A longer interval is a gap. */
  longestStep: number;
}

/** `intervals` may hold zeros, where samples come faster than the clock ticks. */
export function clockOf(column: string, dates: boolean, intervals: Float64Array): Clock | undefined {
  const ticks = intervals.filter((interval) => interval > 0);
  if (ticks.length === 0) return undefined;
  const longestStep = Math.max(2.5 * median(ticks), 1.5 * quantile(ticks, 0.95));
  return { column, dates, longestStep, step: mean(intervals.filter((step) => step >= 0 && step <= longestStep)) };
}
