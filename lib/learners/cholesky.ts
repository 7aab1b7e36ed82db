// Symmetric positive definite systems. A matrix is stored as its lower triangle, row by row.

type Numbers = Float32Array | Float64Array;

/** Where a row starts, which is also the length of a triangle with that many rows. */
export const triangle = (rows: number): number => (rows * (rows + 1)) / 2;

/** Replaces A by the L for which L Lᵀ = A. */
export function factorise(matrix: Float64Array, size: number): void {
  for (let i = 0; i < size; i++) {
    const row = triangle(i);
    for (let j = 0; j <= i; j++) {
      const other = triangle(j);
      let rest = matrix[row + j];
      for (let k = 0; k < j; k++) rest -= matrix[row + k] * matrix[other + k];
      matrix[row + j] = j < i ? rest / matrix[other + j] : Math.sqrt(rest);
    }
  }
}

/** Replaces b by L⁻¹b, and gives its squared length. L starts at `at`. */
export function whiten(factor: Numbers, at: number, b: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < b.length; i++) {
    // Two sums, so that each addition need not wait for the one before.
    let even = b[i];
    let odd = 0;
    let k = 0;
    for (; k + 1 < i; k += 2) {
      even -= factor[at + k] * b[k];
      odd -= factor[at + k + 1] * b[k + 1];
    }
    if (k < i) even -= factor[at + k] * b[k];
    b[i] = (even + odd) / factor[at + i];
    squares += b[i] * b[i];
    at += i + 1;
  }
  return squares;
}

/** Replaces b by A⁻¹b. */
export function solve(factor: Float64Array, b: Float64Array): Float64Array {
  whiten(factor, 0, b);
  for (let i = b.length - 1; i >= 0; i--) {
    const row = triangle(i);
    b[i] /= factor[row + i];
    for (let k = 0; k < i; k++) b[k] -= factor[row + k] * b[i];
  }
  return b;
}

/** A⁻¹, as a lower triangle. */
export function invert(factor: Float64Array, size: number): Float64Array {
  // The columns of L⁻¹, each of which is zero above the diagonal.
  const columns = new Float64Array(size * size);
  for (let j = 0, column = 0; j < size; j++, column += size) {
    for (let i = j; i < size; i++) {
      const row = triangle(i);
      let rest = i === j ? 1 : 0;
      for (let k = j; k < i; k++) rest -= factor[row + k] * columns[column + k];
      columns[column + i] = rest / factor[row + i];
    }
  }
  const inverse = new Float64Array(factor.length);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let total = 0;
      for (let k = i; k < size; k++) total += columns[i * size + k] * columns[j * size + k];
      inverse[at++] = total;
    }
  }
  return inverse;
}
