import { median, pick, sum } from '../statistics';
import { factorise, solve as solveFactorised, triangle } from './cholesky';
import { rowOf, type Features } from './features';
import type { FoldMoments, Moments } from './moments';

/** A weight for every feature, and then the intercept. */
export type LinearWeights = Float64Array;

/** The features that a fit may use, and how strongly each one's weight is held back. */
export interface Design {
  columns: number[];
  stiffness: number[];
}

/** Per row and standardised feature. The least keeps sensors that move together from getting huge weights. */
const PENALTIES = [30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4];
const FIRST_PENALTY = PENALTIES.indexOf(0.1);
/** A weaker penalty has to earn its place by this share of the error. */
const WORTHWHILE = 0.0025;
/** Huber's constant, times the factor that turns a median error into a deviation. */
const OUTLYING = 1.345 * 1.4826;

export function predictLinear(weights: LinearWeights, row: ArrayLike<number>): number {
  let total = weights[row.length];
  for (let i = 0; i < row.length; i++) total += weights[i] * row[i];
  return total;
}

function solve({ xx, xy, size, weight }: Moments, { columns, stiffness }: Design, penalty: number): LinearWeights {
  const weights = new Float64Array(size);
  if (weight < 1e-6) return weights;
  const used = [...columns, size - 1];
  const system = new Float64Array(triangle(used.length));
  for (let i = 0; i < used.length; i++) {
    for (let j = 0; j <= i; j++) system[triangle(i) + j] = xx[used[i] * size + used[j]];
    system[triangle(i) + i] += penalty * weight * (stiffness[i] ?? 0);
  }
  factorise(system, used.length);
  const solution = solveFactorised(system, pick(xy, used));
  used.forEach((column, i) => (weights[column] = solution[i]));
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

const total = (parts: Moments[]) => parts.reduce((whole, part) => whole.plus(part));

/** Ridge regression for one target. A penalty is named by its `step` in the list of penalties. */
export class Ridge {
  private readonly withoutFold: Moments[];
  private readonly tried = new Map<Design, { foldWeights: LinearWeights[]; rmse: number }[]>();

  /** Fits use the `fitting` moments of each fold, and are judged on the `judging` ones. */
  private constructor(
    private readonly fitting: Moments[],
    private readonly judging: Moments[],
  ) {
    const whole = total(fitting);
    this.withoutFold = fitting.map((fold) => whole.plus(fold, -1));
  }

  static plain(moments: FoldMoments, target: Float64Array): Ridge {
    const known = target.map((value) => Number(!Number.isNaN(value)));
    const folds = moments.weighted(target, known);
    return new Ridge(folds, folds);
  }

  /** The same with Huber's weights around `fit`, under which a slipped gauge or one odd run cannot drag the result. */
  robust(moments: FoldMoments, features: Features, target: Float64Array, fit: LinearWeights): Ridge {
    const errors = target.map((value, row) => Math.abs(value - predictLinear(fit, rowOf(features, row))));
    const limit = OUTLYING * median(errors);
    const weights = errors.map((error) => (Number.isNaN(error) ? 0 : error <= limit ? 1 : limit / error));
    return new Ridge(moments.weighted(target, weights), this.judging);
  }

  /** Fitted on the given folds, or on all. */
  fit(design: Design, step: number, folds = [...this.fitting.keys()]): LinearWeights {
    return solve(total(folds.map((fold) => this.fitting[fold])), design, PENALTIES[step]);
  }

  /** The weights fitted without each fold, and their error on it. */
  crossValidate(design: Design, step: number): { foldWeights: LinearWeights[]; rmse: number } {
    const tried = this.tried.getOrInsert(design, []);
    if (tried[step]) return tried[step];
    const foldWeights = this.withoutFold.map((moments) => solve(moments, design, PENALTIES[step]));
    const squares = sum(foldWeights.map((weights, fold) => squaredError(this.judging[fold], weights)));
    const rmse = Math.sqrt(Math.max(0, squares) / sum(this.judging.map(({ weight }) => weight)));
    return (tried[step] = { foldWeights, rmse });
  }
}

/** One penalty for several targets, found by walking along the list for as long as their held-out error falls. */
export function bestPenalty(ridges: Ridge[], design: Design): { step: number; error: number } {
  const attempt = (step: number) => ({
    step,
    error: sum(ridges.map((ridge) => ridge.crossValidate(design, step).rmse)),
  });
  let best = attempt(FIRST_PENALTY);
  for (const direction of [1, -1]) {
    while (best.step + direction in PENALTIES) {
      const next = attempt(best.step + direction);
      if (next.error >= best.error * (direction === 1 ? 1 - WORTHWHILE : 1)) break;
      best = next;
    }
    if (best.step !== FIRST_PENALTY) break;
  }
  return best;
}
