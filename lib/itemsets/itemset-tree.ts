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
  private readonly parent: number[] = [];
  private readonly item: number[] = [];
  private readonly count: number[] = [];

  constructor(
    baskets: Baskets,
    private readonly limits: MiningLimits,
  ) {
    const holders = basketsOfItems(baskets);
    const frequent = [...holders.keys()].filter((item) => holders[item].length >= limits.minCount);
    frequent.sort((a, b) => holders[b].length - holders[a].length);
    this.names = frequent.map((item) => baskets.names[item]);
    this.holders = frequent.map((item) => holders[item]);
  }

  add(parent: number, item: number, count: number): number {
    if (this.count.length === this.limits.maxItemsets) {
      throw new MachiningError(
        'too-large',
        `Mining stopped at the cap of ${this.limits.maxItemsets} itemsets. Raise minSupport, lower maxLength, or raise maxItemsets.`,
      );
    }
    this.parent.push(parent);
    this.item.push(item);
    return this.count.push(count) - 1;
  }

  finish(): ItemsetTree {
    const [parent, item, count] = [this.parent, this.item, this.count].map((list) => new Int32Array(list));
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
