// Whether a regression has learned anything, judged on held-out rows against baselines that learn nothing.
import { countKnown, deviation, mean, pick } from '../statistics';
import { dot } from '../vectors';
import { rowsIn, type Folds } from './folds';
import { residuals, rootMeanSquare } from './regression-metrics';

const LEAST_ROWS = 20;
const LEAST_GAIN = 0.1;
const STRETCHES = 10;
/** Student's t for 9 degrees of freedom, one-sided, at chances of 2.5% and 0.1%. */
const CLEAR = 2.262;
const VERY_CLEAR = 4.297;
/** Changes are taken over this part of a log. */
const CHANGE_SPAN = 1 / 60;
const LEAST_CHANGES = 60;

const whereKnown = (values: Float64Array, errors: Float64Array) =>
  values.filter((_, row) => !Number.isNaN(errors[row]));

function smallerOverall(errors: Float64Array, baselineErrors: Float64Array): boolean {
  const rows = countKnown(errors);
  // Among few rows, the best of many candidates gains this much by luck.
  const gain = Math.max(LEAST_GAIN, 1.5 / Math.sqrt(rows));
  return rows >= LEAST_ROWS && rootMeanSquare(errors) < (1 - gain) * rootMeanSquare(whereKnown(baselineErrors, errors));
}

/** Whether a comparison is steadily above 0. It is made in stretches of rows, since a log's errors last for many rows. */
function steadily(
  a: Float64Array,
  b: Float64Array,
  compare: (a: Float64Array, b: Float64Array) => number,
  t: number,
): boolean {
  const pair = [whereKnown(a, a), whereKnown(b, a)];
  const edge = (stretch: number) => Math.floor((stretch * pair[0].length) / STRETCHES);
  const results = Float64Array.from({ length: STRETCHES }, (_, stretch) => {
    const [first, second] = pair.map((list) => list.subarray(edge(stretch), edge(stretch + 1)));
    return compare(first, second) || 0;
  });
  return mean(results) * Math.sqrt(STRETCHES - 1) > t * deviation(results);
}

const relativeGain = (ours: Float64Array, theirs: Float64Array) =>
  (dot(theirs, theirs) - dot(ours, ours)) / (dot(theirs, theirs) + dot(ours, ours));

const cosine = (a: Float64Array, b: Float64Array) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

export const clearlyBetter = (errors: Float64Array, baselineErrors: Float64Array): boolean =>
  smallerOverall(errors, baselineErrors) && steadily(errors, baselineErrors, relativeGain, CLEAR);

/** For each row, a summary of the targets that its fold's trial fit learns from. */
function baseline(
  target: Float64Array,
  folds: Folds,
  of: (seen: Float64Array, isEarlier: boolean) => number | undefined,
) {
  const guesses = folds.learnsFrom.map((others, fold) => {
    const seen = pick(target, rowsIn(folds, others));
    return seen.some((value) => !Number.isNaN(value)) ? of(whereKnown(seen, seen), others[0] < fold) : undefined;
  });
  return Float64Array.from(folds.ofRow, (fold) => guesses[fold] ?? mean(target));
}

export const meanOfSeen = (target: Float64Array, folds: Folds): Float64Array => baseline(target, folds, mean);

/** Whether the prediction moves when the target does. Smooth series agree by chance more often, so the bar is high. */
function followsChanges(target: Float64Array, errors: Float64Array, folds: Folds): boolean {
  const foldOf = whereKnown(Float64Array.from(folds.ofRow), errors);
  const span = Math.ceil(foldOf.length * CHANGE_SPAN);
  const changes = (values: Float64Array) =>
    whereKnown(values, errors).map((value, i, known) =>
      foldOf[i] === foldOf[i - span] ? value - known[i - span] : NaN,
    );
  return (
    foldOf.length >= LEAST_CHANGES && steadily(changes(residuals(target, errors)), changes(target), cosine, VERY_CLEAR)
  );
}

/**
 * `errors` is NaN for rows that were not held out. Any two drifting series seem related, and a model of such a pair
 * often beats the mean. So in a drifting log it must also beat the last value seen, or follow the target's changes.
 */
export function isLearned(target: Float64Array, errors: Float64Array, folds: Folds): boolean {
  const meanErrors = residuals(target, meanOfSeen(target, folds));
  if (!folds.drifting) return clearlyBetter(errors, meanErrors);
  const lastSeen = baseline(target, folds, (seen, isEarlier) => seen.at(isEarlier ? -1 : 0));
  const isGenuine = clearlyBetter(errors, residuals(target, lastSeen)) || followsChanges(target, errors, folds);
  return isGenuine && smallerOverall(errors, meanErrors);
}
