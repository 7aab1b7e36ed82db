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
