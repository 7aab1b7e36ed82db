// What good parts look like at each cell, as a normal distribution (after PaDiM, Defard and others, 2020).
import { factorise, triangle, whiten } from '../../learners/cholesky';
import type { Size } from '../../pictures/picture';
import { areaOf } from './frame';

export interface CellGaussians {
  /** [cells, dimensions] */
  means: Float32Array;
  /** The Cholesky factor of each cell's covariance. */
  factors: Float32Array;
}

/** The share of the mean variance that is added in every direction, as a few dozen parts cannot show them all. */
const RIDGE = 0.1;

/** Blends each cell's `width` values with its neighbours', by weights of 1, 2, 1 across and then down. */
export function blendWithNeighbours(values: Float32Array, grid: Size, width: number): Float32Array {
  const cells = areaOf(grid);
  const pass = (source: Float32Array, step: number, side: number) => {
    const blended = new Float32Array(source.length);
    for (let cell = 0; cell < cells; cell++) {
      const place = Math.floor(cell / step) % side;
      const before = place > 0 ? step * width : 0;
      const after = place < side - 1 ? step * width : 0;
      for (let i = cell * width; i < (cell + 1) * width; i++) {
        blended[i] = (source[i - before] + 2 * source[i] + source[i + after]) / 4;
      }
    }
    return blended;
  };
  return pass(pass(values, 1, grid.width), grid.width, grid.height);
}

/** Sums over pictures. They are taken about one fixed centre, so that the sums of folds can be added. */
export interface CellSums {
  count: number;
  sums: Float32Array;
  products: Float32Array;
}

export function cellSums(pictures: Float32Array[], centre: Float32Array, dimensions: number): CellSums {
  const size = triangle(dimensions);
  const sums = new Float32Array(centre.length);
  const products = new Float32Array((centre.length / dimensions) * size);
  const block = Array.from({ length: 4 }, () => new Float64Array(dimensions));
  const [a, b, c, d] = block;
  const own = new Float64Array(size);
  for (let start = 0; start < centre.length; start += dimensions) {
    own.fill(0);
    // Four pictures at a time, since reading and writing the sums is what costs.
    for (let first = 0; first < pictures.length; first += block.length) {
      block.forEach((x, k) => {
        const picture = pictures[first + k] ?? centre;
        for (let i = 0; i < dimensions; i++) sums[start + i] += x[i] = picture[start + i] - centre[start + i];
      });
      for (let i = 0, at = 0; i < dimensions; i++) {
        const [ai, bi, ci, di] = [a[i], b[i], c[i], d[i]];
        for (let j = 0; j <= i; j++) own[at++] += ai * a[j] + bi * b[j] + ci * c[j] + di * d[j];
      }
    }
    products.set(own, (start / dimensions) * size);
  }
  return { count: pictures.length, sums, products };
}

export function fitGaussians(parts: CellSums[], centre: Float32Array, grid: Size): CellGaussians {
  const cells = areaOf(grid);
  const dimensions = centre.length / cells;
  const size = triangle(dimensions);
  const count = parts.reduce((total, part) => total + part.count, 0);
  const [shifts, covariances] = (['sums', 'products'] as const).map((name) => {
    const mean = new Float32Array(parts[0][name].length);
    for (const { [name]: values } of parts) for (let i = 0; i < mean.length; i++) mean[i] += values[i] / count;
    return mean;
  });
  let variance = 0;
  for (let start = 0, at = 0; start < shifts.length; start += dimensions) {
    for (let i = 0; i < dimensions; i++) {
      for (let j = 0; j <= i; j++) covariances[at++] -= shifts[start + i] * shifts[start + j];
      variance += covariances[at - 1] / shifts.length;
    }
  }
  const factors = blendWithNeighbours(covariances, grid, size);
  const matrix = new Float64Array(size);
  for (let start = 0; start < factors.length; start += size) {
    matrix.set(factors.subarray(start, start + size));
    for (let i = 1; i <= dimensions; i++) matrix[triangle(i) - 1] += RIDGE * variance + 1e-6;
    factorise(matrix, dimensions);
    factors.set(matrix, start);
  }
  return { means: shifts.map((shift, i) => shift + centre[i]), factors };
}

/** The Mahalanobis distance of each cell. */
export function gaussianDistances({ means, factors }: CellGaussians, cells: Float32Array, dimensions: number) {
  const offset = new Float64Array(dimensions);
  return Float32Array.from({ length: cells.length / dimensions }, (_, cell) => {
    for (let i = 0, at = cell * dimensions; i < dimensions; i++, at++) offset[i] = cells[at] - means[at];
    return Math.sqrt(whiten(factors, cell * triangle(dimensions), offset));
  });
}
