import { countKnown, deviation, mean, sortedKnown, sum } from '../statistics';

export interface RegressionScore {
  rmse: number;
  mae: number;
  /** Null where the true values never vary. */
  r2: number | null;
}

/** NaN wherever either side is a gap. */
export const residuals = (truth: Float64Array, predicted: Float64Array): Float64Array =>
  truth.map((value, row) => value - predicted[row]);

export const rootMeanSquare = (values: Float64Array): number => Math.sqrt(mean(values.map((value) => value * value)));

export function regressionScore(truth: Float64Array, predicted: Float64Array): RegressionScore {
  const errors = residuals(truth, predicted);
  const rmse = rootMeanSquare(errors);
  const spread = deviation(truth.filter((_, row) => !Number.isNaN(errors[row])));
  return { rmse, mae: mean(errors.map(Math.abs)), r2: spread > 0 ? 1 - (rmse / spread) ** 2 : null };
}

/** The conformal half-width: a new error stays within it with the given chance, if it is like the held-out ones. */
export function conformalMargin(heldOutErrors: Float64Array, coverage: number): number {
  const sorted = sortedKnown(heldOutErrors.map(Math.abs));
  return sorted[Math.min(sorted.length, Math.ceil((sorted.length + 1) * coverage)) - 1];
}

const LEAST_ROWS = 20;
const LEAST_GAIN = 0.1;
const STRETCHES = 10;
/** Student's t for 9 degrees of freedom, one-sided at 97.5%. */
const CRITICAL_T = 2.262;

/**
 * Whether held-out errors are clearly smaller than the baseline's: by a tenth overall, and steadily along the rows.
 * Stretches of rows are compared rather than single rows, since errors in a log last for many rows.
 */
export function clearlyBetter(errors: Float64Array, baselineErrors: Float64Array): boolean {
  if (countKnown(errors) < LEAST_ROWS) return false;
  const [ours, theirs] = [errors, baselineErrors].map((list) =>
    list.filter((_, row) => !Number.isNaN(errors[row])).map((error) => error * error),
  );
  if (!(Math.sqrt(sum(ours) / sum(theirs)) <= 1 - LEAST_GAIN)) return false;
  const edge = (stretch: number) => Math.floor((stretch * ours.length) / STRETCHES);
  const gains = Float64Array.from({ length: STRETCHES }, (_, stretch) => {
    const [our, their] = [ours, theirs].map((list) => sum(list.subarray(edge(stretch), edge(stretch + 1))));
    return (their - our) / (their + our);
  });
  return mean(gains) * Math.sqrt(STRETCHES - 1) > CRITICAL_T * deviation(gains);
}
