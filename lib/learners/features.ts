/** Rows of features, one after another. */
export interface Features<Values = Float64Array> {
  rows: number;
  width: number;
  values: Values;
}

export type Matrix = Features<Float32Array>;

export const rowOf = <Values extends Float32Array | Float64Array>({ values, width }: Features<Values>, row: number) =>
  values.subarray(row * width, (row + 1) * width) as Values;

export function columnOf({ values, rows, width }: Features<ArrayLike<number>>, column: number): Float64Array {
  const picked = new Float64Array(rows);
  for (let row = 0; row < rows; row++) picked[row] = values[row * width + column];
  return picked;
}

export function featuresOfRows(rows: ArrayLike<number>[]): Features {
  const width = rows[0].length;
  const values = new Float64Array(rows.length * width);
  rows.forEach((row, i) => values.set(row, i * width));
  return { rows: rows.length, width, values };
}
