import { countForSupport, toBaskets } from './baskets';
import { mineDepthFirst } from './depth-first';
import { listItemsets, type Itemset } from './itemset-tree';

export const DEFAULT_MAX_ITEMSETS = 500_000;

/** Every set of items that at least the share `minSupport` of the baskets hold. */
export function frequentItemsets(
  baskets: readonly (readonly string[])[],
  {
    minSupport,
    maxLength = Infinity,
    maxItemsets = DEFAULT_MAX_ITEMSETS,
  }: { minSupport: number; maxLength?: number; maxItemsets?: number },
): Itemset[] {
  const minCount = countForSupport(minSupport, baskets.length);
  return listItemsets(mineDepthFirst(toBaskets(baskets), { minCount, maxLength, maxItemsets }));
}
