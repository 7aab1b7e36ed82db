import type { Folds } from '../validation/folds';
import type { Features } from './features';

/** Weighted sums over rows, from which any ridge fit and its squared error follow without visiting a row again. */
export class Moments {
  /** Σ w x xᵀ, of which only the lower triangle is filled. x ends in a constant 1. */
  xx: Float64Array;
  xy: Float64Array;
  yy = 0;

  constructor(readonly size: number) {
    this.xx = new Float64Array(size * size);
    this.xy = new Float64Array(size);
  }

  get weight(): number {
    return this.xx[this.xx.length - 1];
  }

  plus(other: Moments, factor = 1): Moments {
    const total = new Moments(this.size);
    for (let i = 0; i < total.xx.length; i++) total.xx[i] = this.xx[i] + factor * other.xx[i];
    for (let i = 0; i < total.xy.length; i++) total.xy[i] = this.xy[i] + factor * other.xy[i];
    total.yy = this.yy + factor * other.yy;
    return total;
  }
}

const BLOCK = 4;

/** Adds w x xᵀ for the given rows. Four rows at a time, since reading and writing the sums is what costs. */
function addProducts(xx: Float64Array, features: Features, rows: number[], weightOf: (row: number) => number): void {
  const { width, values } = features;
  const size = width + 1;
  const block = Array.from({ length: BLOCK }, () => new Float64Array(size).fill(1));
  const [a, b, c, d] = block;
  for (let first = 0; first < rows.length; first += BLOCK) {
    const [wa, wb, wc, wd] = block.map((x, k) => {
      if (first + k >= rows.length) return 0;
      const row = rows[first + k];
      x.set(values.subarray(row * width, (row + 1) * width));
      return weightOf(row);
    });
    for (let i = 0; i < size; i++) {
      const [ai, bi, ci, di] = [wa * a[i], wb * b[i], wc * c[i], wd * d[i]];
      const line = i * size;
      for (let j = 0; j <= i; j++) xx[line + j] += ai * a[j] + bi * b[j] + ci * c[j] + di * d[j];
    }
  }
}

/** Moments per fold. Rows are summed once, and each target only corrects for those that it weighs less. */
export class FoldMoments {
  private readonly rowsOfFold: number[][];
  private readonly common: Float64Array[];

  constructor(
    private readonly features: Features,
    folds: Folds,
  ) {
    this.rowsOfFold = folds.learnsFrom.map(() => []);
    folds.ofRow.forEach((fold, row) => this.rowsOfFold[fold].push(row));
    this.common = this.rowsOfFold.map((rows) => {
      const xx = new Float64Array((features.width + 1) ** 2);
      addProducts(xx, features, rows, () => 1);
      return xx;
    });
  }

  /** A row whose target is a gap must have the weight 0. */
  weighted(target: Float64Array, weights: Float64Array): Moments[] {
    const { width, values } = this.features;
    return this.rowsOfFold.map((rows, fold) => {
      const moments = new Moments(width + 1);
      moments.xx.set(this.common[fold]);
      const lighter = rows.filter((row) => weights[row] !== 1);
      addProducts(moments.xx, this.features, lighter, (row) => weights[row] - 1);
      for (const row of rows) {
        if (weights[row] === 0) continue;
        const share = weights[row] * target[row];
        for (let j = 0; j < width; j++) moments.xy[j] += share * values[row * width + j];
        moments.xy[width] += share;
        moments.yy += share * target[row];
      }
      return moments;
    });
  }
}
