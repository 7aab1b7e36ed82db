import type { Baskets } from './baskets';
import { jointCounter } from './bitsets';
import { EMPTY_SET, TreeBuilder, type ItemsetTree, type MiningLimits } from './itemset-tree';

interface Found {
  set: number;
  items: number[];
}

/** Apriori as published: level by level, join the sets that share all but their last item, prune, and count. */
export function mineByLevels(baskets: Baskets, limits: MiningLimits): ItemsetTree {
  const tree = new TreeBuilder(baskets, limits);
  const countOf = jointCounter(tree.holders, baskets.starts.length - 1);
  // A family is the sets that differ only in their last item.
  let families: Found[][] = [
    tree.holders.map((holders, item) => ({ set: tree.add(EMPTY_SET, item, holders.length), items: [item] })),
  ];
  for (let length = 2; length <= limits.maxLength && families.length > 0; length++) {
    const frequent = new Set(families.flat().map(({ items }) => items.join()));
    const join = (base: Found, sibling: Found): Found | [] => {
      const last = sibling.items[length - 2];
      const items = [...base.items, last];
      // The two subsets that were joined are known to be frequent.
      for (let i = 0; i < length - 2; i++) if (!frequent.has(items.toSpliced(i, 1).join())) return [];
      const count = countOf(items);
      return count < limits.minCount ? [] : { set: tree.add(base.set, last, count), items };
    };
    families = families
      .flatMap((family) => family.map((base, i) => family.slice(0, i).flatMap((sibling) => join(base, sibling))))
      .filter((family) => family.length > 0);
  }
  return tree.finish();
}
