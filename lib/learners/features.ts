/** Rows of features, one after another. */
export interface Features<Values = Float64Array> {
  rows: number;
  width: number;
  values: Values;
}

export const rowOf = <Values extends Float32Array | Float64Array>({ values, width }: Features<Values>, row: number) =>
  values.subarray(row * width, (row + 1) * width) as Values;

export function columnOf({ values, rows, width }: Features<ArrayLike<number>>, column: number): Float64Array {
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
