// Kernel fuzzy c-means with a Gaussian kernel, whose centres stay in the space of the rows.
import type { Random } from '../random';
import { squaredDistance } from '../vectors';
import { featuresOfRows, rowOf, type Features } from './features';

export interface FuzzyClusters {
  centres: Float64Array[];
  /** σ² of the kernel exp(-distance² / σ²). */
  width: number;
  /** Above 1. Near 1, memberships are nearly all or nothing. */
  fuzziness: number;
}

export interface Clustering extends FuzzyClusters {
  /** What the iterations lower. */
  objective: number;
  iterations: number;
}

const MOST_ITERATIONS = 100;

/** One row's distances 1 - K from the centres, which lie end to end, and its memberships. */
class Sharer {
  readonly shares: Float64Array;
  readonly gaps: Float64Array;
  readonly centres: Float64Array;
  private readonly size: number;

  constructor(private readonly clusters: FuzzyClusters) {
    ({ values: this.centres, width: this.size } = featuresOfRows(clusters.centres));
    this.shares = new Float64Array(clusters.centres.length);
    this.gaps = this.shares.slice();
  }

  look(values: Float64Array, start: number): void {
    const { centres, size, shares, gaps } = this;
    const { width, fuzziness } = this.clusters;
    let nearest = Infinity;
    for (let c = 0, at = 0; c < gaps.length; c++) {
      let squares = 0;
      for (let i = start; i < start + size; i++, at++) {
        const offset = values[i] - centres[at];
        squares += offset * offset;
      }
      gaps[c] = 1 - Math.exp(-squares / width) + 1e-300;
      nearest = Math.min(nearest, gaps[c]);
    }
    let total = 0;
    for (let c = 0; c < gaps.length; c++) {
      // Ratios to the nearest are at most 1, so no power of them overflows.
      const ratio = nearest / gaps[c];
      total += shares[c] = fuzziness === 2 ? ratio : ratio ** (1 / (fuzziness - 1));
    }
    for (let c = 0; c < gaps.length; c++) shares[c] /= total;
  }
}

export function membershipsOf(clusters: FuzzyClusters, row: Float64Array): Float64Array {
  const sharer = new Sharer(clusters);
  sharer.look(row, 0);
  return sharer.shares;
}

/** The centres that the present memberships call for. */
function iterate(clusters: FuzzyClusters, { values, rows, width: size }: Features) {
  const { fuzziness, centres } = clusters;
  const sharer = new Sharer(clusters);
  const { shares, gaps } = sharer;
  const sums = new Float64Array(centres.length * size);
  const totals = new Float64Array(centres.length);
  let objective = 0;
  for (let start = 0; start < rows * size; start += size) {
    sharer.look(values, start);
    for (let c = 0, at = 0; c < totals.length; c++) {
      const power = fuzziness === 2 ? shares[c] * shares[c] : shares[c] ** fuzziness;
      const weight = power * (1 - gaps[c]);
      objective += 2 * power * gaps[c];
      totals[c] += weight;
      for (let i = start; i < start + size; i++, at++) sums[at] += weight * values[i];
    }
  }
  return {
    objective,
    centres: centres.map((old, c) => (totals[c] > 0 ? old.map((_, i) => sums[c * size + i] / totals[c]) : old)),
  };
}

/** Moves the centres until none moves by more than `tolerance`. */
export function settle(start: FuzzyClusters, features: Features, tolerance: number): Clustering {
  let clusters = start;
  for (let iterations = 1; ; iterations++) {
    const { centres, objective } = iterate(clusters, features);
    const settled = centres.every((centre, c) => squaredDistance(centre, clusters.centres[c]) < tolerance ** 2);
    clusters = { ...clusters, centres };
    if (settled || iterations === MOST_ITERATIONS) return { ...clusters, objective, iterations };
  }
}

/** Draws each centre with a chance that grows with its distance from those before, as k-means++ does. */
export function drawCentres(features: Features, count: number, random: Random): Float64Array[] {
  const centres = [rowOf(features, Math.floor(random() * features.rows))];
  const distances = new Float64Array(features.rows).fill(Infinity);
  while (centres.length < count) {
    let total = 0;
    for (let row = 0; row < features.rows; row++) {
      total += distances[row] = Math.min(
        distances[row],
        squaredDistance(rowOf(features, row), centres[centres.length - 1]),
      );
    }
    let left = random() * total;
    centres.push(
      rowOf(
        features,
        Math.max(
          0,
          distances.findIndex((distance) => (left -= distance) < 0),
        ),
      ),
    );
  }
  return centres;
}
