// Finds the three clusters, and judges whether they are real.
import { columnOf, featuresOfRows, rowOf, type Features } from '../../learners/features';
import { drawCentres, settle, type Clustering } from '../../learners/fuzzy-clusters';
import { shuffle, type Random } from '../../random';
import { indexOfLeast, mean, range } from '../../statistics';
import { squaredDistance } from '../../vectors';
import { GRADES } from './grader';

const PAPER_WIDTH = 180;
const [TOLERANCE, ROUGH_TOLERANCE] = [1e-6, 1e-3];
const RESTARTS = 10;
/** Restarts are tried on a sample, and only the best goes on to all rows. */
const SAMPLE_ROWS = 1000;
/** Kaufman and Rousseeuw find no substantial structure below this. */
const LEAST_SILHOUETTE = 0.25;
/** Between distinct clusters, rows lie at most this densely against the sparser centre. */
const DEEPEST_SADDLE = 0.6;

export function sampleOf(features: Features, random: Random): Float64Array[] {
  const order = range(features.rows);
  if (order.length > SAMPLE_ROWS) shuffle(order, random, SAMPLE_ROWS);
  return Array.from(order.subarray(0, SAMPLE_ROWS), (row) => rowOf(features, row));
}

export const clusterAsPaper = (features: Features, fuzziness: number, random: Random): Clustering =>
  settle({ centres: drawCentres(features, GRADES.length, random), width: PAPER_WIDTH, fuzziness }, features, TOLERANCE);

export function clusterSoundly(features: Features, fuzziness: number, random: Random): Clustering {
  const sample = featuresOfRows(sampleOf(features, random));
  // The square of the rows' diameter. A narrower kernel hides the far side of the data, and has more poor optima.
  const middle = Array.from(range(sample.width), (i) => mean(columnOf(sample, i)));
  const width =
    4 * Math.max(...Array.from(range(sample.rows), (row) => squaredDistance(rowOf(sample, row), middle))) || 1;
  const tries = Array.from({ length: RESTARTS }, () =>
    settle({ centres: drawCentres(sample, GRADES.length, random), width, fuzziness }, sample, ROUGH_TOLERANCE),
  );
  const best = tries[indexOfLeast(tries.map(({ objective }) => objective))];
  return settle(best, features, TOLERANCE);
}

/** Whether rows thin out on the way from one centre to the other. */
function hasSaddle(rows: Float64Array[], from: Float64Array, to: Float64Array): boolean {
  const span = squaredDistance(from, to);
  const places = rows.map((row) => 0.5 + (squaredDistance(row, from) - squaredDistance(row, to)) / (2 * span));
  const near = (place: number) => places.filter((other) => Math.abs(other - place) < 0.2).length;
  return near(0.5) < DEEPEST_SADDLE * Math.min(near(0), near(1));
}

/** The silhouette is taken against the centres, so that it costs one pass. */
export function distinctness(rows: Float64Array[], centres: Float64Array[]) {
  const distances = rows.map((row) => centres.map((centre) => Math.sqrt(squaredDistance(row, centre))));
  const nearest = distances.map(indexOfLeast);
  const silhouette = mean(
    distances.map((own) => own.toSorted((a, b) => a - b)).map(([first, second]) => 1 - first / second || 0),
  );
  const pairs = [
    [0, 1],
    [1, 2],
    [0, 2],
  ];
  const merging = pairs.filter(([a, b]) => {
    const own = rows.filter((_, row) => nearest[row] === a || nearest[row] === b);
    return silhouette < LEAST_SILHOUETTE || !hasSaddle(own, centres[a], centres[b]);
  });
  return { silhouette, merging: merging.map((pair) => pair.map((rank) => GRADES[rank])) };
}
