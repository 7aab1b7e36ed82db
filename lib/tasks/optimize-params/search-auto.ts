// Searches by differential evolution: once for each aim, and then for compromises between them.
import { evolve, populationFor, randomGenes } from '../../learners/evolution';
import type { Random } from '../../random';
import { evenlySpread, sum } from '../../statistics';
import { homeIn } from './home-in';
import { bySafety, type Option, type Quest } from './quest';

/** In spreads of a result. */
const SETTLED = 2e-3;
const MOST_COMPROMISES = 12;

/** Takes the best members that the quest has seen so far, and fresh ones if it is the first search. */
function improve(quest: Quest, costOf: (option: Option) => number, generations: number, random: Random): Option {
  const size = populationFor(quest.domains.length);
  const compare = (a: Option, b: Option) => bySafety(a, b) || costOf(a) - costOf(b);
  const ranked = quest.options
    .map((option) => ({ option, cost: costOf(option) }))
    .sort((a, b) => bySafety(a.option, b.option) || a.cost - b.cost)
    .map(({ option }) => option);
  // Earlier searches have left crowds of near twins, which alone would never get anywhere.
  const first = [
    ...evenlySpread(ranked.slice(0, 4 * size), size / 2),
    ...quest.options
      .slice(0, 4 * size)
      .sort(compare)
      .slice(0, size / 2),
  ];
  const isSettled = (best: Option, poor: Option) =>
    poor.untested - best.untested + Math.abs(poor.violation - best.violation) + Math.abs(poor.risk - best.risk) <
      SETTLED / 100 && Math.abs(costOf(poor) - costOf(best)) < SETTLED;
  const [best] = evolve(first, { assess: (genes) => quest.assess(genes), compare, isSettled, generations, random });
  if (best.violation > 0) homeIn(quest);
  return best;
}

/** `starts` are the genes of real trials, which are sure to lie in the tested region. */
export function searchByEvolution(quest: Quest, starts: Float64Array[], count: number, random: Random): undefined {
  const { domains, aims } = quest;
  const size = populationFor(domains.length);
  for (let i = 0; i < 3 * size; i++) quest.assess(randomGenes(domains.length, random));
  for (const genes of evenlySpread(starts, 4 * size)) quest.assess(genes);
  const generations = 30 + 10 * Math.min(domains.length, 25);
  if (aims.length < 2) return void improve(quest, ({ costs }) => costs[0] ?? 0, generations, random);

  // The slight pull of the other aims keeps an answer from being beaten on all of them.
  const ends = aims.map(
    (_, aim) => improve(quest, ({ costs }) => costs[aim] + 0.01 * sum(costs), generations, random).costs,
  );
  const ideal = aims.map((_, aim) => Math.min(...ends.map((costs) => costs[aim])));
  const spans = aims.map((_, aim) => Math.max(...ends.map((costs) => costs[aim] - ideal[aim]), SETTLED));
  const compromises = Math.min(MOST_COMPROMISES, Math.max(1, count - aims.length));
  for (let i = 1; i <= compromises; i++) {
    const share = i / (compromises + 1);
    const weights = aims.length === 2 ? [share, 1 - share] : aims.map(() => (i === 1 ? 1 : -Math.log(1 - random())));
    // The worst of the weighted shortfalls, which unlike their sum reaches every part of the front.
    const costOf = ({ costs }: Option) => {
      const shortfalls = costs.map((cost, aim) => (weights[aim] * (cost - ideal[aim])) / spans[aim]);
      return Math.max(...shortfalls) + 0.01 * sum(shortfalls);
    };
    improve(quest, costOf, generations / 2, random);
  }
}
