import { atLeast } from '../buffers';
import { MachiningError } from '../errors';
import { basketsOfItems, type Baskets } from './baskets';

export const EMPTY_SET = -1;

/**
 * Itemset i is itemset `parent[i]` plus `item[i]`, and a parent comes before its children.
 * Items are numbered from the commonest, and their numbers fall along every path.
 */
export interface ItemsetTree {
  names: string[];
  parent: Int32Array;
  item: Int32Array;
  count: Int32Array;
}

export interface MiningLimits {
  minCount: number;
  maxLength: number;
  maxItemsets: number;
}

export interface Itemset {
  items: string[];
  count: number;
}

/** Collects a miner's finds. It starts with the frequent items, and the baskets that hold each. */
export class TreeBuilder {
  readonly holders: Int32Array[];
  private readonly names: string[];
  private parent = new Int32Array(1024);
  private item = new Int32Array(1024);
  private count = new Int32Array(1024);
  private size = 0;

  constructor(
    baskets: Baskets,
    private readonly limits: MiningLimits,
  ) {
    const index = basketsOfItems(baskets);
    const frequent = [...baskets.names.keys()].filter((item) => index.count(item) >= limits.minCount);
    frequent.sort((a, b) => index.count(b) - index.count(a));
    this.names = frequent.map((item) => baskets.names[item]);
    this.holders = frequent.map((item) => index.holders(item));
  }

  add(parent: number, item: number, count: number): number {
    if (this.size === this.limits.maxItemsets) {
      throw new MachiningError(
        'too-large',
        `Mining stopped at the cap of ${this.limits.maxItemsets} itemsets. Raise minSupport, lower maxLength, or raise maxItemsets.`,
      );
    }
    if (this.size === this.count.length) {
      [this.parent, this.item, this.count] = [this.parent, this.item, this.count].map((list) =>
        atLeast(list, this.size + 1),
      );
    }
    this.parent[this.size] = parent;
    this.item[this.size] = item;
    this.count[this.size] = count;
    return this.size++;
  }

  finish(): ItemsetTree {
    const [parent, item, count] = [this.parent, this.item, this.count].map((list) => list.slice(0, this.size));
    return { names: this.names, parent, item, count };
  }
}

/** The item numbers of one set, rising. */
export function itemsOf({ parent, item }: ItemsetTree, set: number): number[] {
  const items: number[] = [];
  for (let at = set; at !== EMPTY_SET; at = parent[at]) items.push(item[at]);
  return items;
}

export function listItemsets({ names, parent, item, count }: ItemsetTree): Itemset[] {
  const sets: Itemset[] = [];
  for (let set = 0; set < count.length; set++) {
    const rest = parent[set] === EMPTY_SET ? [] : sets[parent[set]].items;
    // A list that grows by push or spread gets spare room, which triples the time here.
    // oxlint-disable-next-line unicorn/no-new-array
    const items = new Array<string>(rest.length + 1);
    items[0] = names[item[set]];
    for (let i = 0; i < rest.length; i++) items[i + 1] = rest[i];
    sets.push({ items, count: count[set] });
  }
  return sets;
}

/** Returns a function that finds the set left when one item is taken out. Every such subset is frequent too. */
export function subsetFinder(tree: ItemsetTree): (set: number, without: number) => number {
  const keyOf = (parent: number, item: number) => (parent + 1) * tree.names.length + item;
  const children = new Map<number, number>();
  tree.item.forEach((item, set) => children.set(keyOf(tree.parent[set], item), set));
  const find = (set: number, without: number): number =>
    tree.item[set] === without
      ? tree.parent[set]
      : (children.get(keyOf(find(tree.parent[set], without), tree.item[set])) ?? EMPTY_SET);
  return find;
}
