import type { Baskets } from './baskets';
import { intersect, wordsFor } from './bitsets';
import { EMPTY_SET, TreeBuilder, type ItemsetTree, type MiningLimits } from './itemset-tree';

/** Bitsets win once the items fill this share of the baskets. */
const DENSE = 1 / 20;
/** Ends a basket when it is read backwards. */
const START = -1;

/** Working memory for one depth of the search, reused by every set of that length. */
class Level {
  /** The items that may extend the current set, and their counts together with it. */
  readonly items: Int32Array;
  readonly counts: Int32Array;
  /** Either a bitset per item, or baskets of rising indices into `items`, each after a START. */
  data = new Int32Array(0);
  /** Where each item stands in the baskets, item after item. */
  places = new Int32Array(0);
  readonly placesEnd: Int32Array;

  constructor(itemCount: number) {
    [this.items, this.counts, this.placesEnd] = [0, 1, 2].map(() => new Int32Array(itemCount));
  }
}

const atLeast = (buffer: Int32Array<ArrayBuffer>, length: number) =>
  buffer.length >= length ? buffer : new Int32Array(Math.max(length, buffer.length * 2));

/** Extends each set within the baskets that hold it: by scanning them while sparse, by bitsets once dense. */
class Search {
  private readonly levels: Level[] = [];
  private readonly tally: Int32Array;
  private readonly renumbered: Int32Array;

  constructor(
    private readonly tree: TreeBuilder,
    private readonly limits: MiningLimits,
  ) {
    this.tally = new Int32Array(tree.holders.length);
    this.renumbered = new Int32Array(tree.holders.length);
  }

  private level(depth: number): Level {
    return (this.levels[depth] ??= new Level(this.tally.length));
  }

  run(basketCount: number): void {
    const { holders } = this.tree;
    const top = this.level(0);
    const ends = new Int32Array(basketCount + 1);
    holders.forEach((baskets, item) => {
      top.items[item] = item;
      top.counts[item] = baskets.length;
      for (let i = 0; i < baskets.length; i++) ends[baskets[i] + 1]++;
    });
    ends[0] = 1;
    for (let basket = 0; basket < basketCount; basket++) ends[basket + 1] += ends[basket] + 1;
    const data = (top.data = new Int32Array(ends[basketCount]).fill(START));
    holders.forEach((baskets, item) => {
      for (let i = 0; i < baskets.length; i++) data[ends[baskets[i]]++] = item;
    });
    this.extendSparse(EMPTY_SET, 0, holders.length, data.length);
  }

  private extendSparse(parent: number, depth: number, itemCount: number, length: number): void {
    const level = this.level(depth);
    const { items, counts, data, placesEnd } = level;
    const places = (level.places = atLeast(level.places, length));
    for (let i = 0, start = 0; i < itemCount; start += counts[i++]) placesEnd[i] = start;
    for (let at = 0; at < length; at++) if (data[at] !== START) places[placesEnd[data[at]]++] = at;

    for (let i = 0; i < itemCount; i++) {
      const set = this.tree.add(parent, items[i], counts[i]);
      if (i > 0 && depth + 1 < this.limits.maxLength) this.project(set, depth, i);
    }
  }

  /** Narrows the baskets to those with item `index`, and to the commoner items that are frequent among them. */
  private project(set: number, depth: number, index: number): void {
    const { tally, renumbered } = this;
    const { items, counts, data, places, placesEnd } = this.level(depth);
    const next = this.level(depth + 1);
    const basketCount = counts[index];
    const last = placesEnd[index];
    const first = last - basketCount;
    for (let p = first; p < last; p++) for (let at = places[p] - 1; data[at] !== START; at--) tally[data[at]]++;

    let kept = 0;
    let entries = 0;
    for (let i = 0; i < index; i++) {
      renumbered[i] = START;
      if (tally[i] >= this.limits.minCount) {
        next.items[kept] = items[i];
        entries += next.counts[kept] = tally[i];
        renumbered[i] = kept++;
      }
      tally[i] = 0;
    }

    if (kept < 2 || depth + 2 >= this.limits.maxLength) {
      for (let i = 0; i < kept; i++) this.tree.add(set, next.items[i], next.counts[i]);
    } else if (entries >= DENSE * kept * basketCount) {
      const words = wordsFor(basketCount);
      const bits = (next.data = atLeast(next.data, kept * words)).fill(0, 0, kept * words);
      for (let basket = 0; basket < basketCount; basket++) {
        for (let at = places[first + basket] - 1; data[at] !== START; at--) {
          const item = renumbered[data[at]];
          if (item !== START) bits[item * words + (basket >>> 5)] |= 1 << basket;
        }
      }
      this.extendDense(set, depth + 1, kept, words);
    } else {
      const narrowed = (next.data = atLeast(next.data, entries + basketCount));
      let free = entries + basketCount;
      for (let p = first; p < last; p++) {
        for (let at = places[p] - 1; data[at] !== START; at--) {
          if (renumbered[data[at]] !== START) narrowed[--free] = renumbered[data[at]];
        }
        narrowed[--free] = START;
      }
      this.extendSparse(set, depth + 1, kept, entries + basketCount);
    }
  }

  private extendDense(parent: number, depth: number, itemCount: number, words: number): void {
    const { items, counts, data } = this.level(depth);
    const next = this.level(depth + 1);
    const common = (next.data = atLeast(next.data, itemCount * words));
    for (let i = 0; i < itemCount; i++) {
      const set = this.tree.add(parent, items[i], counts[i]);
      if (depth + 1 >= this.limits.maxLength) continue;
      let kept = 0;
      for (let j = 0; j < i; j++) {
        const count = intersect(data, i * words, data, j * words, common, kept * words, words);
        if (count < this.limits.minCount) continue;
        next.items[kept] = items[j];
        next.counts[kept++] = count;
      }
      if (kept > 0) this.extendDense(set, depth + 1, kept, words);
    }
  }
}

/** Finds the same itemsets as Apriori, far sooner. */
export function mineDepthFirst(baskets: Baskets, limits: MiningLimits): ItemsetTree {
  const tree = new TreeBuilder(baskets, limits);
  new Search(tree, limits).run(baskets.starts.length - 1);
  return tree.finish();
}
