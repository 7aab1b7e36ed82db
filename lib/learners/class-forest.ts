// A forest of fully grown trees that vote for a class.
import type { Random } from '../random';
import { indexOfMost } from '../statistics';
import { TreeGrower, type BinnedFeature, type Forest } from './trees';

export interface ClassForestOptions {
  trees: number;
  classCount: number;
  /** How many features each node tries. */
  tried: number;
  /** Extremely randomised trees see every row, and try one random cut of each feature in place of every cut. */
  extra?: boolean;
}

export const CLASS_FOREST_BINS = 256;

/** Splits by Gini impurity, which is least where the sides' squared class weights, over their weight, are most. */
class ClassGrower extends TreeGrower {
  /** How often the tree's sample drew each row. */
  readonly weights: Uint8Array;
  private readonly histogram: Int32Array;
  /** A bit for each bin in use, so that a small node does not visit all bins. */
  private readonly used = new Int32Array(CLASS_FOREST_BINS / 32);
  private readonly totals: Int32Array;
  private readonly toLeft: Int32Array;
  /** The node's classes are numbered afresh, as deep nodes have few. */
  private readonly slotOf: Int32Array;
  private slots = 0;
  private weight = 0;
  /** For each row of the node, its weight × 256 + the slot of its class. */
  private readonly marks: Int32Array;
  /** For each row of the node, its bin in the feature that is being tried. */
  private readonly gathered: Uint8Array;

  constructor(
    features: BinnedFeature[],
    private readonly labels: Uint8Array,
    private readonly options: ClassForestOptions,
    random: Random,
  ) {
    super(features, random);
    this.weights = new Uint8Array(labels.length);
    this.marks = new Int32Array(labels.length);
    this.gathered = new Uint8Array(labels.length);
    this.histogram = new Int32Array(CLASS_FOREST_BINS * options.classCount);
    [this.totals, this.toLeft, this.slotOf] = [0, 1, 2].map(() => new Int32Array(options.classCount));
  }

  /** Like `tryRandomCut`, it gives whether the feature varies within the node. */
  private tryEveryCut(feature: number, from: number, to: number): boolean {
    const { histogram, used, totals, toLeft, rows, marks, slots, weight, best } = this;
    const { bins } = this.features[feature];
    for (let i = from; i < to; i++) {
      const bin = bins[rows[i]];
      const mark = marks[i];
      histogram[bin * slots + (mark & 255)] += mark >> 8;
      used[bin >> 5] |= 1 << bin;
    }
    let rightSquares = 0;
    for (let slot = 0; slot < slots; slot++) {
      toLeft[slot] = 0;
      rightSquares += totals[slot] * totals[slot];
    }
    let leftSquares = 0;
    let leftWeight = 0;
    let previous = -1;
    let cuts = 0;
    for (let word = 0; word < used.length; word++) {
      for (let bits = used[word]; bits !== 0; bits &= bits - 1) {
        const bin = 32 * word + 31 - Math.clz32(bits & -bits);
        if (previous >= 0) {
          cuts++;
          const gain = leftSquares / leftWeight + rightSquares / (weight - leftWeight);
          if (gain > best.gain) this.prefer(gain, feature, (previous + bin - 1) >> 1);
        }
        previous = bin;
        for (let slot = 0, at = bin * slots; slot < slots; slot++, at++) {
          const moved = histogram[at];
          const twice = 2 * toLeft[slot] + moved;
          histogram[at] = 0;
          toLeft[slot] += moved;
          leftWeight += moved;
          leftSquares += moved * twice;
          rightSquares += moved * (twice - 2 * totals[slot]);
        }
      }
      used[word] = 0;
    }
    return cuts > 0;
  }

  private tryRandomCut(feature: number, from: number, to: number): boolean {
    const { totals, toLeft, rows, gathered, slots, weight } = this;
    const { bins } = this.features[feature];
    let lowest = CLASS_FOREST_BINS;
    let highest = 0;
    for (let i = from; i < to; i++) {
      const bin = bins[rows[i]];
      gathered[i] = bin;
      // Without branches, which random bins would keep mispredicting.
      lowest += (bin - lowest) & ((bin - lowest) >> 31);
      highest -= (highest - bin) & ((highest - bin) >> 31);
    }
    if (lowest === highest) return false;
    const cut = lowest + Math.floor(this.random() * (highest - lowest));
    this.countLeftOf(cut, from, to);
    let leftWeight = 0;
    let leftSquares = 0;
    let rightSquares = 0;
    for (let slot = 0; slot < slots; slot++) {
      leftWeight += toLeft[slot];
      leftSquares += toLeft[slot] * toLeft[slot];
      rightSquares += (totals[slot] - toLeft[slot]) * (totals[slot] - toLeft[slot]);
    }
    const gain = leftSquares / leftWeight + rightSquares / (weight - leftWeight);
    if (gain > this.best.gain) this.prefer(gain, feature, cut);
    return true;
  }

  /** Every row weighs 1 here. Two classes, which most nodes have, are counted in registers. */
  private countLeftOf(cut: number, from: number, to: number): void {
    const { toLeft, gathered, marks, slots } = this;
    if (slots > 2) {
      for (let slot = 0; slot < slots; slot++) toLeft[slot] = 0;
      for (let i = from; i < to; i++) toLeft[marks[i] & 255] += (gathered[i] - cut - 1) >>> 31;
      return;
    }
    let both = 0;
    let second = 0;
    for (let i = from; i < to; i++) {
      const isLeft = (gathered[i] - cut - 1) >>> 31;
      both = (both + isLeft) | 0;
      second = (second + (isLeft & marks[i])) | 0;
    }
    toLeft[0] = both - second;
    toLeft[1] = second;
  }

  private prefer(gain: number, feature: number, bin: number): void {
    this.best.gain = gain;
    this.best.feature = feature;
    this.best.bin = bin;
  }

  protected examine(from: number, to: number): number {
    const { rows, labels, weights, totals, slotOf, marks, features } = this;
    const { tried, extra, classCount } = this.options;
    for (let label = 0; label < classCount; label++) totals[label] = 0;
    for (let i = from; i < to; i++) totals[labels[rows[i]]] += weights[rows[i]];
    const commonest = indexOfMost(totals);
    this.slots = this.weight = 0;
    for (let label = 0; label < classCount; label++) {
      if (totals[label] === 0) continue;
      this.weight += totals[label];
      slotOf[label] = this.slots;
      totals[this.slots++] = totals[label];
    }
    if (this.slots < 2) return commonest;
    for (let i = from; i < to; i++) marks[i] = (weights[rows[i]] << 8) | slotOf[labels[rows[i]]];
    this.best.gain = 0;
    for (let drawn = 0, varied = 0; varied < tried && drawn < features.length; drawn++) {
      const feature = this.drawFeature(drawn);
      if (extra ? this.tryRandomCut(feature, from, to) : this.tryEveryCut(feature, from, to)) varied++;
    }
    return commonest;
  }
}

/** Grown on the given rows, in rising order. `onSample` is told the rows that each tree did not see. */
export function growClassForest(
  features: BinnedFeature[],
  labels: Uint8Array,
  rows: Int32Array,
  options: ClassForestOptions,
  random: Random,
  onSample?: (unseen: Int32Array) => void,
): Forest {
  const grower = new ClassGrower(features, labels, options, random);
  const { weights } = grower;
  const sample = new Int32Array(rows.length);
  for (let tree = 0; tree < options.trees; tree++) {
    weights.fill(options.extra ? 1 : 0);
    if (!options.extra) for (let i = 0; i < rows.length; i++) weights[rows[Math.floor(random() * rows.length)]]++;
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      sample[count] = rows[i];
      count += -weights[rows[i]] >>> 31;
    }
    grower.growTree(sample.subarray(0, count));
    onSample?.(rows.filter((row) => weights[row] === 0));
  }
  return grower.finish();
}
