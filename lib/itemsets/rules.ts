import { basketsOfItems, type Baskets } from './baskets';
import { jointCounter } from './bitsets';
import { EMPTY_SET, itemsOf, subsetFinder, type ItemsetTree } from './itemset-tree';

export interface Rule {
  when: string[];
  /** An item, or `scrap`. */
  gives: string;
  count: number;
  support: number;
  confidence: number;
  lift: number;
}

export const SCRAP = 'scrap';

/** The rules with one item as their result, highest lift first, and how many there are in all. */
export function associationRules(
  tree: ItemsetTree,
  basketCount: number,
  { minConfidence, maxRules }: { minConfidence: number; maxRules: number },
): { rules: Rule[]; total: number } {
  const subset = subsetFinder(tree);
  const itemCounts = new Int32Array(tree.names.length);
  tree.parent.forEach((parent, set) => parent === EMPTY_SET && (itemCounts[tree.item[set]] = tree.count[set]));

  let best: { condition: number; item: number; count: number; lift: number }[] = [];
  let leastLift = 0;
  let total = 0;
  const trim = () => (best = best.sort((a, b) => b.lift - a.lift || b.count - a.count).slice(0, maxRules));
  tree.count.forEach((count, set) => {
    if (tree.parent[set] === EMPTY_SET) return;
    for (const item of itemsOf(tree, set)) {
      const condition = subset(set, item);
      if (count / tree.count[condition] < minConfidence) continue;
      total++;
      const lift = (count * basketCount) / (tree.count[condition] * itemCounts[item]);
      if (lift >= leastLift && best.push({ condition, item, count, lift }) === 2 * maxRules)
        leastLift = trim()[maxRules - 1].lift;
    }
  });
  const rules = trim().map(({ condition, item, count, lift }) => ({
    when: itemsOf(tree, condition).map((number) => tree.names[number]),
    gives: tree.names[item],
    count,
    support: count / basketCount,
    confidence: count / tree.count[condition],
    lift,
  }));
  return { rules, total };
}

/** Chernoff's bound: the log of the chance of so many hits, had the true share been only `expected`. */
function logChance(hits: number, trials: number, expected: number): number {
  const share = hits / trials;
  if (share <= expected) return 0;
  const misses = share < 1 ? (1 - share) * Math.log((1 - share) / (1 - expected)) : 0;
  return -trials * (share * Math.log(share / expected) + misses);
}

const SIGNIFICANCE = 0.05;

/**
 * The conditions that lead to scrap, surest first. `failures` holds the itemsets of the failed rows.
 * Each item of a rule must raise the scrap rate by more than chance would among so many candidates.
 */
export function scrapRules(failures: ItemsetTree, failedCount: number, everyRow: Baskets): Rule[] {
  const rowCount = everyRow.starts.length - 1;
  const index = basketsOfItems(everyRow);
  const numberOf = new Map(everyRow.names.map((name, item) => [name, item]));
  const holders = failures.names.map((name) => index.holders(numberOf.get(name) ?? 0));
  const countOf = jointCounter(holders, rowCount);
  const trials = failures.count.map((_, set) => countOf(itemsOf(failures, set)));
  const scrapRate = (set: number) => (set === EMPTY_SET ? failedCount / rowCount : failures.count[set] / trials[set]);
  const subset = subsetFinder(failures);
  const unlikely = Math.log(SIGNIFICANCE / trials.length);

  const rules: Rule[] = [];
  failures.count.forEach((count, set) => {
    const items = itemsOf(failures, set);
    const simplerRate = Math.max(scrapRate(EMPTY_SET), ...items.map((item) => scrapRate(subset(set, item))));
    if (logChance(count, trials[set], simplerRate) > unlikely) return;
    const when = items.map((item) => failures.names[item]);
    const confidence = scrapRate(set);
    rules.push({
      when,
      gives: SCRAP,
      count,
      support: count / rowCount,
      confidence,
      lift: confidence / scrapRate(EMPTY_SET),
    });
  });
  return rules.sort((a, b) => b.confidence - a.confidence || b.count - a.count);
}
