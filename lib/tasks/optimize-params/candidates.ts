// Fits each kind of surface to a result.
import { featuresOfRows } from '../../learners/features';
import { FOREST_BINS, growForest } from '../../learners/forest';
import { condition, fitKernel, observe } from '../../learners/gaussian-process';
import { FoldMoments } from '../../learners/moments';
import { bestPenalty, Ridge } from '../../learners/ridge';
import { newNetwork, trainWithDecay, trainWithMomentum } from '../../learners/sigmoid-network';
import { binFeatures } from '../../learners/trees';
import { seededRandom } from '../../random';
import { clamp, evenlySpread, pick, range, sum } from '../../statistics';
import { isCategory } from '../input-columns';
import type { ScaledProblem } from './problem';
import type { Space } from './space';
import { centred, heightAt, termAt, type Surface, type Term } from './surfaces';

export interface Candidate {
  /** Fitted to every case. */
  surface: Surface;
  /** Each case's scaled value, from the fit that had not seen it. */
  heldOut: Float64Array;
}

const MOST_TERMS = 150;
/** Among so few cases, a kernel that was chosen on all of them would flatter the held-out ones. */
const FEW_CASES = 30;
const [FIRST_FOLDS, FAR_BEHIND] = [3, 1.3];
const MOST_NETWORK_ROWS = 1000;
const PAPER_TRAINING = { rate: 0.05, epochs: 1000, goal: 0.005 };

/** `fits` has one for each fold, and then the one to keep. */
const candidateOf = ({ points, folds }: ScaledProblem, fits: Surface[]): Candidate => ({
  surface: fits[fits.length - 1],
  heldOut: Float64Array.from(points, (point, row) => heightAt(fits[folds.ofRow[row]], point)),
});

/** Squares and products, less those that say nothing new of a category. Where they are too many, squares alone. */
function termsOf({ factors, factorOf, width }: Space): Term[] {
  const coordinates = [...range(width)];
  const isNumber = (i: number) => !isCategory(factors[factorOf[i]]);
  const plain = coordinates.flatMap((i): Term[] =>
    isNumber(i)
      ? [
          [i, -1],
          [i, i],
        ]
      : [[i, -1]],
  );
  const products = coordinates.flatMap((i) =>
    coordinates.slice(0, i).flatMap((j): Term[] => (isNumber(i) || isNumber(j) ? [[i, j]] : [])),
  );
  return plain.length + products.length <= MOST_TERMS ? [...plain, ...products] : plain;
}

export function fitQuadratic(problem: ScaledProblem): Candidate {
  const { space, points, folds, target } = problem;
  const terms = termsOf(space);
  const features = featuresOfRows(points.map((point) => terms.map((term) => termAt(term, point))));
  const ridge = Ridge.plain(new FoldMoments(features, folds), target);
  // Slopes are the likeliest effects, and are held back least. Products are many, and most are nothing.
  const stiffness = terms.map(([first, second]) => (second < 0 ? 0.1 : first === second ? 0.3 : 1));
  const design = { columns: [...terms.keys()], stiffness };
  const { step } = bestPenalty([ridge], design);
  const fits = [...ridge.crossValidate(design, step).foldWeights, ridge.fit(design, step)];
  return candidateOf(
    problem,
    fits.map((weights) => ({ name: 'quadratic', terms, weights })),
  );
}

export async function fitProcess(problem: ScaledProblem): Promise<Candidate> {
  const { space, points, target, rowSets } = problem;
  const seen = rowSets.map((rows) =>
    observe(
      Array.from(rows, (row) => points[row]),
      pick(target, rows),
    ),
  );
  const overall = await fitKernel(seen[seen.length - 1], space.factorOf);
  const fits: Surface[] = [];
  for (const [i, observations] of seen.entries()) {
    const isRefitted = points.length <= FEW_CASES && i < seen.length - 1;
    const kernel = isRefitted ? await fitKernel(observations, space.factorOf, overall) : overall;
    fits.push({ name: 'gaussian-process', process: condition(kernel, observations) });
  }
  return candidateOf(problem, fits);
}

/** Fits the surface to some rows. A fit for a fold is only a trial, and may be rougher. */
export type Fitter = (rows: Int32Array, isTrial: boolean) => Surface | Promise<Surface>;

export function forestFitter({ features, target }: ScaledProblem, seed: number): Fitter {
  const binned = binFeatures(features, range(features.width), FOREST_BINS);
  const random = seededRandom(seed);
  const options = { rowsPerTree: 3000, leastLeaf: clamp(Math.round(Math.sqrt(features.rows) / 6), 1, 10) };
  return (rows, isTrial) => ({
    name: 'forest',
    forest: growForest(binned, target, rows, { ...options, trees: isTrial ? 16 : 64 }, random),
  });
}

/** The paper trains it with momentum. `auto` takes L-BFGS and weight decay, which suit few noisy trials better. */
export function networkFitter({ points, target, space }: ScaledProblem, seed: number, isPaper: boolean): Fitter {
  const features = featuresOfRows(points.map(centred));
  const start = newNetwork(space.width, clamp(space.factors.length + 2, 4, 10), false, seededRandom(seed));
  return async (rows) => {
    const examples = { features, target, rows: new Int32Array(evenlySpread(rows, MOST_NETWORK_ROWS)) };
    const network = isPaper
      ? trainWithMomentum(start, examples, PAPER_TRAINING).network
      : await trainWithDecay(start, examples, 0.02, 50);
    return { name: 'network', network };
  };
}

export async function crossValidate(problem: ScaledProblem, fit: Fitter, started: Surface[] = []): Promise<Candidate> {
  const { rowSets } = problem;
  const fits = [...started];
  while (fits.length < rowSets.length) fits.push(await fit(rowSets[fits.length], fits.length < rowSets.length - 1));
  return candidateOf(problem, fits);
}

/** Gives up on a surface that is far behind the best of its rivals on the first folds, as it would get no share. */
export async function challenge(
  problem: ScaledProblem,
  fit: Fitter,
  rivals: Candidate[],
): Promise<Candidate | undefined> {
  const { points, target, folds, rowSets } = problem;
  const started: Surface[] = [];
  for (const rows of rowSets.slice(0, Math.min(FIRST_FOLDS, rowSets.length - 1))) started.push(await fit(rows, true));
  const tried = [...range(points.length)].filter((row) => folds.ofRow[row] < started.length);
  const errorOf = (guess: (row: number) => number) =>
    Math.sqrt(sum(tried.map((row) => (guess(row) - target[row]) ** 2)));
  const own = errorOf((row) => heightAt(started[folds.ofRow[row]], points[row]));
  const best = Math.min(...rivals.map(({ heldOut }) => errorOf((row) => heldOut[row])));
  return own > FAR_BEHIND * best ? undefined : crossValidate(problem, fit, started);
}
