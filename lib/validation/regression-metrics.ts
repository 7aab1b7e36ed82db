import { deviation, evenlySpread, mean, meanSquare, range, sortedKnown } from '../statistics';
import { brief } from '../words';

export interface RegressionScore {
  rmse: number;
  mae: number;
  /** Null where the true values never vary. */
  r2: number | null;
}

/** NaN wherever either side is a gap. */
export const residuals = (truth: Float64Array, predicted: Float64Array): Float64Array =>
  truth.map((value, row) => value - predicted[row]);

export const rootMeanSquare = (values: Float64Array): number => Math.sqrt(meanSquare(values));

export function regressionScore(truth: Float64Array, predicted: Float64Array): RegressionScore {
  const errors = residuals(truth, predicted);
  const rmse = rootMeanSquare(errors);
  const spread = deviation(truth.filter((_, row) => !Number.isNaN(errors[row])));
  return { rmse, mae: mean(errors.map(Math.abs)), r2: spread > 0 ? 1 - (rmse / spread) ** 2 : null };
}

/**
 * The conformal half-width: a new error stays within it with the given chance, if it is like the held-out ones.
 * Rows of one run err together, so the allowance for a small sample counts independent cases, not rows.
 */
export function conformalMargin(heldOutErrors: Float64Array, coverage: number, independent: number): number {
  const sorted = sortedKnown(heldOutErrors.map(Math.abs));
  const share = Math.min(1, coverage * (1 + 1 / Math.min(independent, sorted.length)));
  return sorted[Math.ceil(share * sorted.length) - 1];
}

const MOST_PLOTTED = 300;

/** Some pairs of a true and a predicted value, for a picture. */
export function plottedPairs(truth: Float64Array, predicted: Float64Array): number[][] {
  const rows = range(truth.length).filter((row) => !Number.isNaN(truth[row] + predicted[row]));
  return evenlySpread(rows, MOST_PLOTTED).map((row) => [truth[row], predicted[row]].map(brief));
}
