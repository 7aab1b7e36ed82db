import type { Baskets } from './baskets';
import { addMembers, intersect, wordsFor } from './bitsets';
import { atLeast } from '../buffers';
import { sum } from '../statistics';
import { EMPTY_SET, TreeBuilder, type ItemsetTree, type MiningLimits } from './itemset-tree';

/** Bitsets win once the items fill this share of the baskets. */
const DENSE = 1 / 20;
/** At this share, narrowing the baskets to one item's would hardly shorten them. */
const DENSE_THROUGHOUT = 1 / 4;
/** Ends a basket when it is read backwards. */
const START = -1;
const DROPPED = -2;

/** Working memory for one depth of the search, reused by every set of that length. */
class Level {
  /** The items that may extend the current set, and their counts together with it. */
  readonly items: Int32Array;
  readonly counts: Int32Array;
  /** Where each item's bitset starts, once the search is dense. */
  readonly bitsets: Int32Array;
  /** While it is sparse, baskets of rising indices into `items`, each after a START. */
  data = new Int32Array(0);
  /** Where each item stands in the baskets, item after item. */
  places = new Int32Array(0);
  readonly placesEnd: Int32Array;

  constructor(itemCount: number) {
    [this.items, this.counts, this.bitsets, this.placesEnd] = [0, 1, 2, 3].map(() => new Int32Array(itemCount));
  }
}

/** Extends each set within the baskets that hold it: by scanning them while sparse, by bitsets once dense. */
class Search {
  private readonly levels: Level[] = [];
  private readonly tally: Int32Array;
  /** Indexed by 1 + an item's number, so that START has a place too. */
  private readonly renumbered: Int32Array;
  /** The baskets being narrowed, copied end to end so that the second pass over them is one flat loop. */
  private gathered = new Int32Array(0);
  /** The bitsets of every depth, as a stack. */
  private bits = new Int32Array(0);

  constructor(
    private readonly tree: TreeBuilder,
    private readonly limits: MiningLimits,
  ) {
    this.tally = new Int32Array(tree.holders.length);
    this.renumbered = new Int32Array(tree.holders.length + 1);
  }

  private level(depth: number): Level {
    return (this.levels[depth] ??= new Level(this.tally.length));
  }

  run(basketCount: number): void {
    const { holders } = this.tree;
    const top = this.level(0);
    top.items.set([...holders.keys()]);
    top.counts.set(holders.map((baskets) => baskets.length));
    if (sum(top.counts) >= DENSE_THROUGHOUT * holders.length * basketCount) {
      const words = wordsFor(basketCount);
      const bits = this.startBitsets(top, holders.length, words);
      holders.forEach((baskets, item) => addMembers(bits, item * words, baskets));
      return this.extendDense(EMPTY_SET, basketCount, 0, holders.length, words, holders.length * words);
    }
    const ends = new Int32Array(basketCount + 1);
    for (const baskets of holders) for (let i = 0; i < baskets.length; i++) ends[baskets[i] + 1]++;
    ends[0] = 1;
    for (let basket = 0; basket < basketCount; basket++) ends[basket + 1] += ends[basket] + 1;
    const data = (top.data = new Int32Array(ends[basketCount]).fill(START));
    holders.forEach((baskets, item) => {
      for (let i = 0; i < baskets.length; i++) data[ends[baskets[i]]++] = item;
    });
    this.gathered = new Int32Array(data.length);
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

  /** Gathers and tallies the commoner items of the baskets that hold item `index`, and gives their length. */
  private gather({ counts, data, places, placesEnd }: Level, index: number): number {
    const { tally, gathered } = this;
    let length = 0;
    for (let p = placesEnd[index] - counts[index]; p < placesEnd[index]; p++) {
      for (let at = places[p] - 1, item = data[at]; item !== START; item = data[--at])
        tally[(gathered[length++] = item)]++;
      gathered[length++] = START;
    }
    return length;
  }

  /** Narrows the baskets to those with item `index`, and to the commoner items that are frequent among them. */
  private project(set: number, depth: number, index: number): void {
    const { tally, renumbered } = this;
    const [level, next] = [this.level(depth), this.level(depth + 1)];
    const length = this.gather(level, index);
    const { minCount, maxLength } = this.limits;
    let kept = 0;
    let entries = 0;
    for (let i = 0; i < index; i++) {
      renumbered[i + 1] = DROPPED;
      if (tally[i] >= minCount) {
        next.items[kept] = level.items[i];
        entries += next.counts[kept] = tally[i];
        renumbered[i + 1] = kept++;
      }
      tally[i] = 0;
    }

    const basketCount = level.counts[index];
    if (kept < 2 || depth + 2 >= maxLength) {
      for (let i = 0; i < kept; i++) this.tree.add(set, next.items[i], next.counts[i]);
    } else if (entries >= DENSE * kept * basketCount) {
      const words = wordsFor(basketCount);
      this.fillBitsets(this.startBitsets(next, kept, words), length, words);
      this.extendDense(set, basketCount, depth + 1, kept, words, kept * words);
    } else {
      this.fillBaskets(next, length, entries + basketCount);
      this.extendSparse(set, depth + 1, kept, entries + basketCount);
    }
  }

  // Which items were kept follows no pattern that a processor could predict, so these two loops do not branch on it.

  private fillBitsets(bits: Int32Array, length: number, words: number): void {
    const { gathered, renumbered } = this;
    renumbered[0] = DROPPED;
    for (let at = 0, basket = 0; at < length; at++) {
      const item = renumbered[gathered[at] + 1];
      const keep = ~(item >> 31);
      bits[(item & keep) * words + (basket >>> 5)] |= (1 << basket) & keep;
      basket -= gathered[at] >> 31;
    }
  }

  private fillBaskets(next: Level, length: number, size: number): void {
    const { gathered, renumbered } = this;
    const data = (next.data = atLeast(next.data, size));
    renumbered[0] = START;
    for (let at = 0, free = size - 1; at < length; at++) {
      const item = (data[free] = renumbered[gathered[at] + 1]);
      free -= Number(item !== DROPPED);
    }
  }

  private startBitsets({ bitsets }: Level, itemCount: number, words: number): Int32Array {
    for (let i = 0; i < itemCount; i++) bitsets[i] = i * words;
    return (this.bits = atLeast(this.bits, itemCount * words)).fill(0, 0, itemCount * words);
  }

  /** `free` is the top of the stack of bitsets. */
  private extendDense(
    parent: number,
    parentCount: number,
    depth: number,
    itemCount: number,
    words: number,
    free: number,
  ): void {
    const { items, counts, bitsets } = this.level(depth);
    const next = this.level(depth + 1);
    const { minCount, maxLength } = this.limits;
    this.bits = atLeast(this.bits, free + itemCount * words);
    for (let i = 0; i < itemCount; i++) {
      const set = this.tree.add(parent, items[i], counts[i]);
      if (depth + 1 >= maxLength) continue;
      let kept = 0;
      let top = free;
      for (let j = 0; j < i; j++) {
        // An item that is in all of the parent's baskets takes none away from another.
        const same = counts[j] === parentCount ? i : counts[i] === parentCount ? j : -1;
        const count = same >= 0 ? counts[same] : intersect(this.bits, bitsets[i], bitsets[j], top, words);
        if (count < minCount) continue;
        next.items[kept] = items[j];
        next.counts[kept] = count;
        next.bitsets[kept++] = same >= 0 ? bitsets[same] : top;
        if (same < 0) top += words;
      }
      if (kept > 0) this.extendDense(set, counts[i], depth + 1, kept, words, top);
    }
  }
}

/** Finds the same itemsets as Apriori, far sooner. */
export function mineDepthFirst(baskets: Baskets, limits: MiningLimits): ItemsetTree {
  const tree = new TreeBuilder(baskets, limits);
  new Search(tree, limits).run(baskets.starts.length - 1);
  return tree.finish();
}
