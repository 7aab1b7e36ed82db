import type { Random } from '../random';
import { dot } from '../vectors';

const ITERATIONS = 12;

function orthonormalise(axes: Float64Array[]): Float64Array[] {
  axes.forEach((axis, i) => {
    const before = Math.sqrt(dot(axis, axis));
    for (const earlier of axes.slice(0, i)) {
      const overlap = dot(axis, earlier);
      for (let k = 0; k < axis.length; k++) axis[k] -= overlap * earlier[k];
    }
    const length = Math.sqrt(dot(axis, axis));
    // Where the data has fewer directions than axes, what is left is rounding error.
    for (let k = 0; k < axis.length; k++) axis[k] = length > 1e-9 * before ? axis[k] / length : 0;
  });
  return axes;
}

/** The directions of most variance, by orthogonal iteration. A full decomposition of 1,000 features takes far longer. */
export function principalAxes(covariance: Float64Array[], count: number, random: Random): Float64Array[] {
  let axes: Float64Array[] = Array.from({ length: count }, () => Float64Array.from(covariance, () => random() - 0.5));
  for (let round = 0; round < ITERATIONS; round++) {
    axes = orthonormalise(axes.map((axis) => Float64Array.from(covariance, (row) => dot(row, axis))));
  }
  return axes;
}
