// Kernel fuzzy c-means with a Gaussian kernel, whose centres stay in the space of the rows.
import type { Random } from '../random';
import { rowOf, squaredDistance, type Features } from './features';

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

const [TOLERANCE, MOST_ITERATIONS] = [1e-6, 100];

/** Fills in one row's memberships, and its distance 1 - K from each centre. */
function share(clusters: FuzzyClusters, values: Float64Array, start: number, shares: Float64Array, gaps: Float64Array) {
  const { centres, width, fuzziness } = clusters;
  let nearest = Infinity;
  for (let c = 0; c < centres.length; c++) {
    const centre = centres[c];
    let squares = 0;
    for (let i = 0; i < centre.length; i++)
      squares += (values[start + i] - centre[i]) * (values[start + i] - centre[i]);
    gaps[c] = 1 - Math.exp(-squares / width) + 1e-300;
    if (gaps[c] < nearest) nearest = gaps[c];
  }
  let total = 0;
  for (let c = 0; c < centres.length; c++) {
    // Ratios to the nearest are at most 1, so no power of them overflows.
    const ratio = nearest / gaps[c];
    total += shares[c] = fuzziness === 2 ? ratio : ratio ** (1 / (fuzziness - 1));
  }
  for (let c = 0; c < centres.length; c++) shares[c] /= total;
}

export function membershipsOf(clusters: FuzzyClusters, row: Float64Array): Float64Array {
  const shares = new Float64Array(clusters.centres.length);
  share(clusters, row, 0, shares, shares.slice());
  return shares;
}

/** Moves the centres until they settle. */
export function settle(start: FuzzyClusters, { values, rows, width: size }: Features): Clustering {
  const { width, fuzziness } = start;
  let { centres } = start;
  const [shares, gaps, totals] = [0, 1, 2].map(() => new Float64Array(centres.length));
  for (let iterations = 1; ; iterations++) {
    const clusters = { centres, width, fuzziness };
    const sums = centres.map(() => new Float64Array(size));
    let objective = 0;
    totals.fill(0);
    for (let row = 0, at = 0; row < rows; row++, at += size) {
      share(clusters, values, at, shares, gaps);
      for (let c = 0; c < sums.length; c++) {
        const power = fuzziness === 2 ? shares[c] * shares[c] : shares[c] ** fuzziness;
        const weight = power * (1 - gaps[c]);
        const own = sums[c];
        objective += 2 * power * gaps[c];
        totals[c] += weight;
        for (let i = 0; i < size; i++) own[i] += weight * values[at + i];
      }
    }
    const before = centres;
    centres = sums.map((own, c) => (totals[c] > 0 ? own.map((total) => total / totals[c]) : before[c]));
    const settled = centres.every((centre, c) => squaredDistance(centre, before[c]) < TOLERANCE ** 2);
    if (settled || iterations === MOST_ITERATIONS) return { centres, width, fuzziness, objective, iterations };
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
