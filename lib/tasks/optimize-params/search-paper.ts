// The paper's search: a grid within the rules that lead to the wanted value, which is refined, and then laid within
// the rules of a tree that is grown on the predictions themselves.
import type { Rule } from '../../learners/gain-tree';
import type { Random } from '../../random';
import { quantile, range } from '../../statistics';
import { isCategory } from '../input-columns';
import { excess, hasLimit, type Demand } from './demands';
import { decoderOf } from './domains';
import type { Option, Quest } from './quest';
import { ruleSetOf, spanOf, type RuleSet } from './rules';

/** Points in a first grid, and in a refined one. */
const [COARSE, FINE] = [500, 5000];
const REGROWTHS = 3;
/** The share of the predicted points that a regrown tree takes for the wanted class, if so many do not meet the goal. */
const NEAREST = 0.1;
const RESOLUTION = 1000;

/** For each setting, the genes whose values meet the rule. */
function genesWithin(quest: Quest, { cuts }: RuleSet, rule: Pick<Rule, 'conditions'>): number[][] {
  return quest.domains.map((domain, i) => {
    const count = 'values' in domain ? domain.values.length : RESOLUTION + 1;
    const genes = Array.from(range(count), (k) => ('values' in domain ? (k + 0.5) / count : k / RESOLUTION));
    const bins = rule.conditions.find(({ attribute }) => attribute === i)?.bins;
    if (!bins) return genes;
    const [decode, [above, upTo]] = [decoderOf(domain), spanOf(cuts[i], bins)];
    return genes.filter((gene) =>
      isCategory(quest.space.factors[i]) ? bins.includes(decode(gene)) : decode(gene) > above && decode(gene) <= upTo,
    );
  });
}

/** With many settings even two values of each are too many points, and then a random part of the grid is taken. */
function layGrid(quest: Quest, axes: number[][], most: number, random: Random): void {
  const free = axes.filter(({ length }) => length > 1).length;
  const perAxis = Math.max(3, Math.floor(most ** (1 / Math.max(1, free))));
  const ticks = axes.map((genes) =>
    genes.length <= perAxis
      ? genes
      : Array.from(range(perAxis), (k) => genes[Math.round((k * (genes.length - 1)) / (perAxis - 1))]),
  );
  const size = ticks.reduce((product, { length }) => product * length, 1);
  for (let point = 0; point < Math.min(size, most); point++) {
    let rest = point;
    const genes = ticks.map((own) => {
      const tick = size > most ? Math.floor(random() * own.length) : rest % own.length;
      rest = Math.floor(rest / own.length);
      return own[tick];
    });
    quest.assess(new Float64Array(genes));
  }
}

function searchRules(
  quest: Quest,
  set: RuleSet,
  rules: Pick<Rule, 'conditions'>[],
  points: number,
  random: Random,
): void {
  const grids = rules
    .map((rule) => genesWithin(quest, set, rule))
    .filter((axes) => axes.every(({ length }) => length > 0));
  for (const axes of grids) layGrid(quest, axes, Math.max(COARSE, points / grids.length), random);
}

function wantedRules({ edges, rules }: RuleSet, { low, high, aim }: Demand): Rule[] {
  const within = rules.filter(({ label }) => edges[label] <= high && edges[label + 1] >= low);
  const best = Math.min(...within.map(({ label }) => aim * label));
  return within.filter(({ label }) => aim * label === best);
}

/** The predicted points are the new sample, and those nearest to the goals are the wanted class. */
function regrow(quest: Quest, sample: Option[]): RuleSet {
  const { space, demands } = quest;
  const settings = space.factors.map((_, i) => Float64Array.from(sample, ({ values }) => values[i]));
  const cuts = settings.map((values) => [...new Set([1, 2, 3, 4].map((fifth) => quantile(values, fifth / 5)))]);
  const missOf = ({ outcomes, untested }: Option) =>
    demands.reduce((total, { low, high, spread }, i) => total + excess(outcomes[i], low, high) / spread, untested);
  const misses = Float64Array.from(sample, missOf);
  return ruleSetOf(space.factors, settings, cuts, misses, [quantile(misses, NEAREST)]);
}

/** Gives the steps that it took. `ruleSets` has one for each result. */
export function searchByRules(quest: Quest, ruleSets: RuleSet[], random: Random): string[] {
  const { demands, options } = quest;
  const results = demands.filter(({ isSetting }) => !isSetting);
  const main = results.find(hasLimit) ?? results[0];
  const set = ruleSets[main?.index ?? 0];
  const everywhere = [{ conditions: [] }];
  // Aims that pull apart have no one bin, so their rules are all of them.
  const rules = main && (quest.aims.length < 2 || main.aim === 0) ? wantedRules(set, main) : everywhere;
  const isMet = () => options.some(({ untested, violation }) => untested + violation === 0);
  // With an aim there is always a better point to be had from a finer grid.
  if (quest.aims.length === 0) searchRules(quest, set, rules, COARSE, random);
  if (isMet()) return ['grid'];
  searchRules(quest, set, rules, FINE, random);
  const steps = ['grid', 'refined'];
  for (let round = 0, from = options.length; round < REGROWTHS && !isMet(); round++) {
    // The first sample spans every setting, in case the trials' rules led astray.
    if (round === 0) searchRules(quest, set, everywhere, FINE, random);
    const sample = options.slice(from);
    if (sample.length === 0) break;
    const regrown = regrow(quest, sample);
    const wanted = regrown.rules.filter(({ label }) => label === 0);
    from = options.length;
    searchRules(quest, regrown, wanted.length > 0 ? wanted : everywhere, FINE, random);
    steps.push('regrown');
  }
  return steps;
}
