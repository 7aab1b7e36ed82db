// Gaussian process regression with a Matérn 5/2 kernel, for standardised values at points in about the unit cube.
import { mean } from '../statistics';
import { dot, farthestFirst } from '../vectors';
import { factorise, invert, solve, triangle, whiten } from './cholesky';
import { minimise } from './minimise';

export interface Kernel {
  /** For each coordinate, 1 over the square of its length scale. */
  relevance: Float64Array;
  /** The variances of the function, and of one reading. */
  signal: number;
  noise: number;
}

/** Each value is the mean of `counts` readings. */
export interface Observations {
  points: Float64Array[];
  values: Float64Array;
  counts: Float64Array;
}

export interface GaussianProcess extends Kernel {
  points: Float64Array[];
  factor: Float64Array;
  weights: Float64Array;
}

/** A fit costs the cube of this. */
const MOST_POINTS = 150;
const LEAST_NOISE = 1e-6;
const MOST_STEPS = 30;
/** In the log likelihood. */
const LEAST_GAIN = 0.05;

/** Beyond what a fit can take, neighbouring points are merged into their mean. */
export function observe(points: Float64Array[], values: Float64Array): Observations {
  if (points.length <= MOST_POINTS) return { points, values, counts: values.map(() => 1) };
  const { chosen, nearest } = farthestFirst(points, MOST_POINTS);
  const cells = chosen.map((): number[] => []);
  nearest.forEach((cell, row) => cells[cell].push(row));
  return {
    points: cells.map((rows) => points[0].map((_, i) => mean(rows.map((row) => points[row][i])))),
    values: Float64Array.from(cells, (rows) => mean(rows.map((row) => values[row]))),
    counts: Float64Array.from(cells, (rows) => rows.length),
  };
}

/** The distance in length scales, times √5. */
function reach(relevance: Float64Array, a: Float64Array, b: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += relevance[i] * (a[i] - b[i]) * (a[i] - b[i]);
  return Math.sqrt(5 * squares);
}

const matern = (r: number) => (1 + r + (r * r) / 3) * Math.exp(-r);

export function condition(
  { relevance, signal, noise }: Kernel,
  { points, values, counts }: Observations,
): GaussianProcess {
  const factor = new Float64Array(triangle(points.length));
  for (let i = 0, at = 0; i < points.length; i++) {
    for (let j = 0; j < i; j++) factor[at++] = signal * matern(reach(relevance, points[i], points[j]));
    factor[at++] = signal * (1 + 1e-10) + noise / counts[i];
  }
  factorise(factor, points.length);
  return { relevance, signal, noise, points, factor, weights: solve(factor, values.slice()) };
}

export function meanAt({ relevance, signal, points, weights }: GaussianProcess, point: Float64Array): number {
  let total = 0;
  for (let i = 0; i < points.length; i++) total += weights[i] * matern(reach(relevance, points[i], point));
  return signal * total;
}

/** The variance is the function's, without the noise of a reading. */
export function beliefAt(process: GaussianProcess, point: Float64Array): { mean: number; variance: number } {
  const { relevance, signal, points, factor, weights } = process;
  const likeness = new Float64Array(points.length);
  for (let i = 0; i < points.length; i++) likeness[i] = signal * matern(reach(relevance, points[i], point));
  return { mean: dot(likeness, weights), variance: Math.max(0, signal - whiten(factor, 0, likeness)) };
}

/** Where the logarithms of the signal, the noise and the relevances are expected to lie. Few trials need such a guide. */
const priorsFor = (scales: number) => [
  { centre: 0.5, spread: 1.5 },
  { centre: -3, spread: 2.5 },
  ...Array.from({ length: scales }, () => ({ centre: -Math.log(scales), spread: 2.5 })),
];

/** The likeliest kernel. Coordinates with the same `scaleOf` share a length scale, as a category's levels do. The search starts from `near`, if that is given. */
export async function fitKernel(observations: Observations, scaleOf: number[], near?: Kernel): Promise<Kernel> {
  const { points, values, counts } = observations;
  const size = points.length;
  const priors = priorsFor(Math.max(...scaleOf) + 1);
  const kernelAt = (logs: Float64Array): Kernel => ({
    signal: Math.exp(logs[0]),
    noise: Math.exp(logs[1]) + LEAST_NOISE,
    relevance: Float64Array.from(scaleOf, (scale) => Math.exp(logs[2 + scale])),
  });

  function slopeAt(logs: Float64Array) {
    const { factor, weights, relevance, signal, noise } = condition(kernelAt(logs), observations);
    const inverse = invert(factor, size);
    const gradient = logs.map((value, i) => (value - priors[i].centre) / priors[i].spread ** 2);
    const byCoordinate = new Float64Array(scaleOf.length);
    let loss =
      (dot(values, weights) + gradient.reduce((total, each, i) => total + (each * priors[i].spread) ** 2, 0)) / 2;
    for (let i = 0, at = 0; i < size; i++, at++) {
      const a = points[i];
      for (let j = 0; j < i; j++, at++) {
        const b = points[j];
        const r = reach(relevance, a, b);
        const pull = (inverse[at] - weights[i] * weights[j]) * signal * Math.exp(-r);
        const bySquare = (-5 / 6) * pull * (1 + r);
        gradient[0] += pull * (1 + r + (r * r) / 3);
        for (let k = 0; k < a.length; k++) byCoordinate[k] += bySquare * (a[k] - b[k]) * (a[k] - b[k]);
      }
      const own = (inverse[at] - weights[i] * weights[i]) / 2;
      gradient[0] += own * signal;
      gradient[1] += (own * (noise - LEAST_NOISE)) / counts[i];
      loss += Math.log(factor[at]);
    }
    scaleOf.forEach((scale, k) => (gradient[2 + scale] += byCoordinate[k] * relevance[k]));
    return { loss, gradient };
  }

  const guess = near && [near.signal, near.noise, ...priors.slice(2).map((_, i) => near.relevance[scaleOf.indexOf(i)])];
  const start = new Float64Array(guess?.map(Math.log) ?? priors.map(({ centre }) => centre));
  return kernelAt((await minimise(start, slopeAt, MOST_STEPS, LEAST_GAIN)).point);
}
