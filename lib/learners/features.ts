/** Rows of features, one after another. */
export interface Features {
  rows: number;
  width: number;
  values: Float64Array;
}

export const rowOf = ({ values, width }: Features, row: number): Float64Array =>
  values.subarray(row * width, (row + 1) * width);

export function columnOf(
  { values, rows, width }: Omit<Features, 'values'> & { values: ArrayLike<number> },
  column: number,
): Float64Array {
  const picked = new Float64Array(rows);
  for (let row = 0; row < rows; row++) picked[row] = values[row * width + column];
  return picked;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** The dot product of two such vectors is their cosine. All zeros stay so. */
export function unitLength(vector: Float64Array): Float64Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}
