import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { median } from '../statistics';
import { rowOf, type Features } from './features';
import type { FoldMoments, Moments } from './moments';

/** A weight for every feature, and then the intercept. */
export type LinearWeights = Float64Array;

/** The features that a fit may use, and how strongly each one's weight is held back. */
export interface Design {
  columns: number[];
  stiffness: number[];
}

export interface RidgeFit {
  weights: LinearWeights;
  /** Fitted without each fold. */
  foldWeights: LinearWeights[];
  error: number;
}

/** Per row and standardised feature. The least keeps sensors that move together from getting huge weights. */
const PENALTIES = [30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4];
const FIRST_PENALTY = PENALTIES.indexOf(0.1);
/** A weaker penalty has to earn its place by this share of the squared error. */
const WORTHWHILE = 0.005;
/** Huber's constant, times the factor that turns a median error into a deviation. */
const OUTLYING = 1.345 * 1.4826;

export function predictLinear(weights: LinearWeights, row: Float64Array): number {
  let total = weights[row.length];
  for (let i = 0; i < row.length; i++) total += weights[i] * row[i];
  return total;
}

function solve({ xx, xy, size, weight }: Moments, { columns, stiffness }: Design, penalty: number): LinearWeights {
  const weights = new Float64Array(size);
  if (weight < 1e-6) return weights;
  const used = [...columns, size - 1];
  const system = new Matrix(used.length, used.length);
  for (let i = 0; i < used.length; i++) {
    for (let j = 0; j < i; j++) system.set(i, j, xx[used[i] * size + used[j]]).set(j, i, xx[used[i] * size + used[j]]);
    system.set(i, i, xx[used[i] * (size + 1)] + penalty * weight * (stiffness[i] ?? 0));
  }
  const solution = new CholeskyDecomposition(system).solve(Matrix.columnVector(used.map((column) => xy[column])));
  used.forEach((column, i) => (weights[column] = solution.get(i, 0)));
  return weights;
}

function squaredError({ xx, xy, yy, size }: Moments, weights: LinearWeights): number {
  let total = yy;
  for (let i = 0; i < size; i++) {
    let below = 0;
    for (let j = 0; j < i; j++) below += xx[i * size + j] * weights[j];
    total += weights[i] * (2 * below + xx[i * (size + 1)] * weights[i] - 2 * xy[i]);
  }
  return total;
}

/** Ridge regression for one target, with the penalty that does best on held-out folds. */
export class RidgeSearch {
  private readonly whole: Moments;
  private readonly withoutFold: Moments[];

  /** Fits use the `fitting` moments of each fold, and are judged on the `judging` ones. */
  private constructor(
    fitting: Moments[],
    private readonly judging: Moments[],
  ) {
    this.whole = fitting.reduce((total, fold) => total.plus(fold, 1));
    this.withoutFold = fitting.map((fold) => this.whole.plus(fold, -1));
  }

  static plain(moments: FoldMoments, target: Float64Array): RidgeSearch {
    const folds = moments.weighted(
      target,
      target.map((value) => Number(!Number.isNaN(value))),
    );
    return new RidgeSearch(folds, folds);
  }

  /** The same search with Huber's weights, under which a slipped gauge or one odd run cannot drag the fit. */
  robust(moments: FoldMoments, features: Features, target: Float64Array, fit: RidgeFit): RidgeSearch {
    const errors = target.map((value, row) => Math.abs(value - predictLinear(fit.weights, rowOf(features, row))));
    const limit = OUTLYING * median(errors);
    const weights = errors.map((error) => (Number.isNaN(error) ? 0 : error <= limit ? 1 : limit / error));
    return new RidgeSearch(moments.weighted(target, weights), this.judging);
  }

  private attempt(design: Design, step: number) {
    const foldWeights = this.withoutFold.map((moments) => solve(moments, design, PENALTIES[step]));
    const error = foldWeights.reduce((total, weights, fold) => total + squaredError(this.judging[fold], weights), 0);
    return { step, foldWeights, error };
  }

  /** Walks along the penalties for as long as the held-out error falls. */
  fit(design: Design): RidgeFit {
    let best = this.attempt(design, FIRST_PENALTY);
    for (const direction of [1, -1]) {
      while (best.step + direction in PENALTIES) {
        const next = this.attempt(design, best.step + direction);
        if (next.error >= best.error * (direction === 1 ? 1 - WORTHWHILE : 1)) break;
        best = next;
      }
      if (best.step !== FIRST_PENALTY) break;
    }
    return { ...best, weights: solve(this.whole, design, PENALTIES[best.step]) };
  }
}
