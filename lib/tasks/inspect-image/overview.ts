// What the whole-picture classifier sees of a picture.
import { columnOf } from '../../learners/features';
import type { FeatureGroup } from '../../learners/kernel-classifier';
import { mean } from '../../statistics';
import { dot, unitLength } from '../../vectors';
import type { AnomalyMap } from './anomaly';
import type { Described } from './cell-features';

/** A defect may be a speck, a mark or a patch. */
const DEFECT_SIZES = [3, 12, 48];
const RANKS = [0, 2, 7, 20, 60, 200];
const CORRELATED = 32;

/** Both signs are averaged apart, since the two sides of a mark would cancel. */
function lookOf(chosen: Int32Array, cells: Float32Array, dimensions: number): number[] {
  const look = Array.from({ length: 2 * dimensions }, () => 0);
  for (const cell of chosen) {
    for (let i = 0; i < dimensions; i++) {
      const value = cells[cell * dimensions + i];
      look[2 * i + Number(value < 0)] += Math.abs(value) / chosen.length;
    }
  }
  return look;
}

/** Which features come together says much about a texture, and little about its contrast. */
function correlations(cells: Float32Array, dimensions: number): Float32Array {
  const features = { values: cells, rows: cells.length / dimensions, width: dimensions };
  const columns = Array.from({ length: CORRELATED }, (_, i) => {
    const column = columnOf(features, i);
    const centre = mean(column);
    return unitLength(column.map((value) => value - centre));
  });
  return Float32Array.from(columns.flatMap((column, i) => columns.slice(0, i).map((other) => dot(column, other))));
}

export function overview(
  { cells, summary }: Described,
  anomaly: AnomalyMap | undefined,
  dimensions: number,
): FeatureGroup[] {
  const whole = { values: summary, weight: 1 };
  if (!anomaly) return [whole, { values: correlations(cells, dimensions), weight: 1 }];
  const { values, oddest } = anomaly;
  const looks = DEFECT_SIZES.flatMap((size) => lookOf(oddest.subarray(0, size), cells, dimensions));
  const levels = RANKS.map((rank) => Math.log(values[oddest[Math.min(rank, oddest.length - 1)]] + 1e-3));
  return [whole, { values: Float32Array.from(looks), weight: 1 }, { values: Float32Array.from(levels), weight: 0.5 }];
}
