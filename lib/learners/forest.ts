// A random forest for one numeric target.
import type { Random } from '../random';
import { LEAF, TreeGrower, type BinnedFeature, type Forest } from './trees';

export interface ForestOptions {
  trees: number;
  rowsPerTree: number;
  leastLeaf: number;
}

export const FOREST_BINS = 64;

class RegressionGrower extends TreeGrower {
  private readonly counts = new Int32Array(FOREST_BINS);
  private readonly sums = new Float64Array(FOREST_BINS);

  constructor(
    features: BinnedFeature[],
    private readonly target: Float64Array,
    private readonly leastLeaf: number,
    random: Random,
  ) {
    super(features, random);
  }

  private trySplits(feature: number, from: number, to: number, total: number): void {
    const { counts, sums, target, leastLeaf, rows, best } = this;
    const { bins } = this.features[feature];
    let [lowest, highest] = [FOREST_BINS, 0];
    for (let i = from; i < to; i++) {
      const bin = bins[rows[i]];
      counts[bin]++;
      sums[bin] += target[rows[i]];
      if (bin < lowest) lowest = bin;
      if (bin > highest) highest = bin;
    }
    let [count, sum] = [0, 0];
    for (let bin = lowest; bin <= highest; bin++) {
      if (counts[bin] === 0) continue;
      count += counts[bin];
      sum += sums[bin];
      counts[bin] = sums[bin] = 0;
      const others = to - from - count;
      if (count < leastLeaf || others < leastLeaf) continue;
      const gain = (sum * sum) / count + ((total - sum) * (total - sum)) / others;
      if (gain <= best.gain) continue;
      best.gain = gain;
      best.feature = feature;
      best.bin = bin;
    }
  }

  protected examine(from: number, to: number): number {
    const { features, rows, target } = this;
    let total = 0;
    for (let i = from; i < to; i++) total += target[rows[i]];
    if (to - from >= 2 * this.leastLeaf) {
      this.best.gain = (total * total) / (to - from) + 1e-9;
      const tried = Math.min(features.length, Math.max(3, Math.ceil(features.length / 3)));
      for (let drawn = 0; drawn < tried; drawn++) this.trySplits(this.drawFeature(drawn), from, to, total);
    }
    return total / (to - from);
  }
}

/** Grown on the given rows. */
export function growForest(
  features: BinnedFeature[],
  target: Float64Array,
  rows: Int32Array,
  options: ForestOptions,
  random: Random,
): Forest {
  const grower = new RegressionGrower(features, target, options.leastLeaf, random);
  const sample = new Int32Array(Math.min(rows.length, options.rowsPerTree));
  for (let tree = 0; tree < options.trees; tree++) {
    for (let i = 0; i < sample.length; i++) sample[i] = rows[Math.floor(random() * rows.length)];
    grower.growTree(sample);
  }
  return grower.finish();
}

export function predictForest({ roots, feature, value, left }: Forest, row: Float64Array): number {
  let total = 0;
  for (let tree = 0; tree < roots.length; tree++) {
    let node = roots[tree];
    while (feature[node] !== LEAF) node = left[node] + Number(row[feature[node]] > value[node]);
    total += value[node];
  }
  return total / roots.length;
}
