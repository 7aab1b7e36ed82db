import { shuffle, type Random } from '../random';
import { range, sortedKnown } from '../statistics';
import { columnOf, type Features } from './features';

/** Trees stored end to end. A leaf has the feature -1; a split's right child follows its left one. */
export interface Forest {
  roots: Int32Array;
  feature: Int32Array;
  /** A split's threshold, or a leaf's answer. */
  value: Float64Array;
  left: Int32Array;
}

export interface ForestOptions {
  trees: number;
  rowsPerTree: number;
  leastLeaf: number;
}

const BINS = 64;
const LEAF = -1;

/** A feature as the number of its bin in each row. Bin b holds the values up to `edges[b]`. */
export interface BinnedFeature {
  column: number;
  bins: Uint8Array;
  edges: number[];
}

export function binFeatures(features: Features, columns: number[]): BinnedFeature[] {
  return columns.map((column) => {
    const values = columnOf(features, column);
    const sorted = sortedKnown(values);
    const edges: number[] = [];
    for (let i = 1; i < sorted.length; i++) {
      const due = i * BINS >= (edges.length + 1) * sorted.length;
      if (due && sorted[i] > sorted[i - 1]) edges.push((sorted[i - 1] + sorted[i]) / 2);
    }
    const bins = new Uint8Array(values.length);
    for (let row = 0; row < values.length; row++) {
      let bin = 0;
      for (let step = BINS / 2; step >= 1; step /= 2) {
        if (bin + step <= edges.length && values[row] > edges[bin + step - 1]) bin += step;
      }
      bins[row] = bin;
    }
    return { column, bins, edges };
  });
}

class TreeGrower {
  readonly feature: number[] = [];
  readonly value: number[] = [];
  readonly left: number[] = [];
  private readonly counts = new Int32Array(BINS);
  private readonly sums = new Float64Array(BINS);
  private readonly order: Int32Array;
  private best = { gain: 0, feature: LEAF, bin: 0 };

  constructor(
    private readonly features: BinnedFeature[],
    private readonly target: Float64Array,
    private readonly leastLeaf: number,
    private readonly random: Random,
  ) {
    this.order = range(features.length);
  }

  addNode(): number {
    this.value.push(0);
    this.left.push(0);
    return this.feature.push(LEAF) - 1;
  }

  private trySplits(index: number, rows: Int32Array, total: number): void {
    const { counts, sums, target, leastLeaf } = this;
    const { bins } = this.features[index];
    let [lowest, highest] = [BINS, 0];
    for (let i = 0; i < rows.length; i++) {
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
      if (count < leastLeaf || rows.length - count < leastLeaf) continue;
      const gain = (sum * sum) / count + ((total - sum) * (total - sum)) / (rows.length - count);
      if (gain > this.best.gain) this.best = { gain, feature: index, bin };
    }
  }

  grow(node: number, rows: Int32Array): void {
    let total = 0;
    for (let i = 0; i < rows.length; i++) total += this.target[rows[i]];
    this.value[node] = total / rows.length;
    if (rows.length < 2 * this.leastLeaf) return;

    this.best = { gain: (total * total) / rows.length + 1e-9, feature: LEAF, bin: 0 };
    const tried = Math.min(this.order.length, Math.max(3, Math.ceil(this.order.length / 3)));
    shuffle(this.order, this.random, tried);
    for (let i = 0; i < tried; i++) this.trySplits(this.order[i], rows, total);
    const { feature, bin } = this.best;
    if (feature === LEAF) return;

    const { bins, edges, column } = this.features[feature];
    let split = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (bins[row] > bin) continue;
      rows[i] = rows[split];
      rows[split++] = row;
    }
    const left = this.addNode();
    this.addNode();
    this.feature[node] = column;
    this.value[node] = edges[bin];
    this.left[node] = left;
    this.grow(left, rows.subarray(0, split));
    this.grow(left + 1, rows.subarray(split));
  }
}

/** A random forest for one numeric target, grown on the given rows. */
export function growForest(
  features: BinnedFeature[],
  target: Float64Array,
  rows: Int32Array,
  options: ForestOptions,
  random: Random,
): Forest {
  const grower = new TreeGrower(features, target, options.leastLeaf, random);
  const sample = new Int32Array(Math.min(rows.length, options.rowsPerTree));
  const roots = Int32Array.from({ length: options.trees }, () => {
    for (let i = 0; i < sample.length; i++) sample[i] = rows[Math.floor(random() * rows.length)];
    const root = grower.addNode();
    grower.grow(root, sample);
    return root;
  });
  const { feature, value, left } = grower;
  return { roots, feature: Int32Array.from(feature), value: Float64Array.from(value), left: Int32Array.from(left) };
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
