// What the regression and the classification forest share: binned features, the growing of a tree, and its storage.
import { atLeast } from '../buffers';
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

export const LEAF = -1;

/** A feature as the number of its bin in each row. Bin b holds the values up to `edges[b]`. */
export interface BinnedFeature {
  column: number;
  bins: Uint8Array;
  edges: Float64Array;
}

/** Edges follow the values' ranks, and by this share their distances, so that a few far values get a bin of their own. */
const BY_DISTANCE = 0.25;

function edgesOf(values: Float64Array, binCount: number): Float64Array {
  const sorted = sortedKnown(values);
  const span = sorted[sorted.length - 1] - sorted[0];
  const edges = new Float64Array(binCount).fill(Infinity);
  for (let i = 1, count = 0, reached = 0; i < sorted.length; i++) {
    if (sorted[i] === sorted[i - 1]) continue;
    const place = ((1 - BY_DISTANCE) * i) / sorted.length + (BY_DISTANCE * (sorted[i] - sorted[0])) / span;
    const bin = Math.floor(place * binCount);
    if (bin > reached) edges[count++] = (sorted[i - 1] + sorted[i]) / 2;
    reached = bin;
  }
  return edges;
}

/** `binCount` is a power of two, up to 256. */
export function binFeatures(
  features: Features<ArrayLike<number>>,
  columns: Iterable<number>,
  binCount: number,
): BinnedFeature[] {
  return Array.from(columns, (column) => {
    const values = columnOf(features, column);
    const edges = edgesOf(values, binCount);
    const bins = new Uint8Array(values.length);
    // A binary search of all rows in step, so that no row waits for another.
    for (let step = binCount >> 1; step >= 1; step >>= 1) {
      for (let row = 0; row < bins.length; row++) bins[row] += step * +(values[row] > edges[bins[row] + step - 1]);
    }
    return { column, bins, edges };
  });
}

export abstract class TreeGrower {
  private feature = new Int32Array(64);
  private value = new Float64Array(64);
  private left = new Int32Array(64);
  private nodes = 0;
  private readonly roots: number[] = [];
  private readonly order: Int32Array;
  private spare = new Int32Array(0);
  /** The rows of the tree being grown. Each node's lie side by side. */
  protected rows: Int32Array = new Int32Array(0);
  /** The best split found so far, which sends the bins up to `bin` to the left. */
  protected readonly best = { gain: 0, feature: LEAF, bin: 0 };

  constructor(
    protected readonly features: BinnedFeature[],
    protected readonly random: Random,
  ) {
    this.order = range(features.length);
  }

  /** Gives the node's answer as a leaf, and leaves in `best` the split to make instead, if there is one. */
  protected abstract examine(from: number, to: number): number;

  /** Draws a node's features one by one, with no repeats. */
  protected drawFeature(drawn: number): number {
    shuffle(this.order, this.random, drawn + 1, drawn);
    return this.order[drawn];
  }

  private addNodes(count: number): number {
    const first = this.nodes;
    this.nodes += count;
    if (this.nodes > this.feature.length) {
      this.feature = atLeast(this.feature, this.nodes);
      this.value = atLeast(this.value, this.nodes);
      this.left = atLeast(this.left, this.nodes);
    }
    return first;
  }

  /** Keeps the rows in order, which is kind to the cache, and has no branch for the processor to guess. */
  private partition(from: number, to: number): number {
    const { rows, spare } = this;
    const { bin, feature } = this.best;
    const { bins } = this.features[feature];
    let split = from;
    let moved = 0;
    for (let i = from; i < to; i++) {
      const row = rows[i];
      const goesRight = (bin - bins[row]) >>> 31;
      rows[split] = spare[moved] = row;
      split += 1 - goesRight;
      moved += goesRight;
    }
    for (let i = 0; i < moved; i++) rows[split + i] = spare[i];
    return split;
  }

  /** Reorders `rows`. */
  growTree(rows: Int32Array): void {
    const { best } = this;
    this.rows = rows;
    this.spare = atLeast(this.spare, rows.length);
    const root = this.addNodes(1);
    const waiting = [rows.length, 0, root];
    while (waiting.length > 0) {
      const node = waiting.pop() ?? 0;
      const from = waiting.pop() ?? 0;
      const to = waiting.pop() ?? 0;
      best.feature = LEAF;
      this.value[node] = this.examine(from, to);
      this.feature[node] = LEAF;
      if (best.feature === LEAF) continue;
      const { column, edges } = this.features[best.feature];
      const left = this.addNodes(2);
      this.feature[node] = column;
      this.value[node] = edges[best.bin];
      this.left[node] = left;
      const split = this.partition(from, to);
      waiting.push(to, split, left + 1, split, from, left);
    }
    this.roots.push(root);
  }

  finish(): Forest {
    const { feature, value, left, nodes } = this;
    return {
      roots: Int32Array.from(this.roots),
      feature: feature.slice(0, nodes),
      value: value.slice(0, nodes),
      left: left.slice(0, nodes),
    };
  }
}
