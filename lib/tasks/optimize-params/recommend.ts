// The best settings for some goals, each with what speaks for and against it.
import { MachiningError } from '../../errors';
import { seededRandom } from '../../random';
import type { Prediction, Reason } from '../../results';
import { clamp, evenlySpread, indexOfLeast, range } from '../../statistics';
import { brief, percent } from '../../words';
import { demandsOf, excess, type Demand } from './demands';
import { domainsOf, rangesFor, type Domain } from './domains';
import type { OptimizeModel } from './model';
import { Quest, type Option } from './quest';
import { forecastAt, type Response } from './response';
import { searchByEvolution } from './search-auto';
import { searchByRules } from './search-paper';
import type { OptimizeSettings } from './settings';
import { shortlist } from './shortlist';
import { trialCount, valuesOf } from './trials';
import { narrowed } from './wishes';

const USUAL_COUNT = 5;
const MOST_STARTS = 400;

/** The gene of the allowed value that is nearest to `value`. */
function geneOf(domain: Domain, value: number): number {
  if ('low' in domain) return clamp((value - domain.low) / (domain.high - domain.low), 0, 1);
  return (indexOfLeast(domain.values.map((other) => Math.abs(other - value))) + 0.5) / domain.values.length;
}

function missOf({ outcomes }: Option, demands: Demand[]): Reason {
  const misses = demands.flatMap(({ name, low, high }, i) =>
    excess(outcomes[i], low, high) > 0
      ? `'${name}' ${brief(outcomes[i])}, which should be ${outcomes[i] < low ? `at least ${brief(low)}` : `at most ${brief(high)}`}`
      : [],
  );
  return {
    code: 'infeasible',
    message: `No allowed settings meet the goals. The nearest miss has ${misses.join(', and ')}.`,
  };
}

/** A band may be narrower than results scatter, but a lone min or max can be kept with a margin. */
function marginalLimits({ point }: Option, demands: Demand[], responses: Response[], confidence: number): Reason[] {
  return demands.flatMap(({ name, index, isSetting, low, high }) => {
    if (isSetting || Number.isFinite(low) === Number.isFinite(high)) return [];
    const chance = forecastAt(responses[index], point).chanceWithin(low, high);
    const message = `'${name}' keeps its limit with a chance of only ${percent(chance)}, and confidence asks for ${percent(confidence)}.`;
    return chance < confidence - 1e-6 ? { code: 'marginal', message } : [];
  });
}

export function recommend(model: OptimizeModel, payload: unknown, settings: OptimizeSettings): Prediction {
  const { space, state } = model;
  const { trials, responses, region, ruleSets } = state;
  const wishes = narrowed(settings.wishes, payload);
  const demands = demandsOf(wishes, space.factors, responses);
  if (demands.length === 0) {
    throw new MachiningError(
      'bad-value',
      `There is no goal. Set one in the form, or send such as {goals: {"${responses[0].name}": "minimise"}}.`,
    );
  }
  const domains = domainsOf(space.factors, wishes, wishes.extrapolate);
  const count = wishes.count ?? USUAL_COUNT;
  const chanceOf = ({ point, outcomes }: Option) =>
    demands.reduce((chance, { index, isSetting, low, high }, i) => {
      if (isSetting) return chance * Number(excess(outcomes[i], low, high) === 0);
      return low > -Infinity || high < Infinity
        ? chance * forecastAt(responses[index], point).chanceWithin(low, high)
        : chance;
    }, 1);

  function search(staysTested: boolean) {
    const quest = new Quest(space, domains, demands, responses, staysTested ? region : undefined, settings.confidence);
    const random = seededRandom(settings.seed);
    const starts = evenlySpread(range(trialCount(trials)), MOST_STARTS).map((row) =>
      Float64Array.from(valuesOf(trials, row), (value, i) => geneOf(domains[i], value)),
    );
    const steps =
      state.method === 'paper'
        ? searchByRules(quest, ruleSets, random)
        : searchByEvolution(quest, starts, count, random);
    return { picked: shortlist(quest.options, count, chanceOf), steps };
  }
  let found = search(!wishes.extrapolate);
  if (found.picked[0].untested > 0) found = search(false);

  const [best] = found.picked;
  const untriedLevel = (name: string) => rangesFor(name, wishes).at(-1)?.values?.[0];
  const settingsOf = ({ values }: Option) =>
    Object.fromEntries(
      Object.entries(space.settingsOf(values)).map(([name, each]) => [name, each ?? untriedLevel(name)]),
    );
  const doubtsOf = (option: Option) => model.doubtsAbout(option.values, option.point, settingsOf(option));
  const doubts = doubtsOf(best);
  // Only the form can let untested settings out of output 1, and a message that asks for them gets them on output 2.
  const picked =
    doubts.length > 0 || settings.wishes.extrapolate
      ? found.picked
      : found.picked.filter((option) => doubtsOf(option).length === 0);
  const results = demands.flatMap(({ index, isSetting }) => (isSetting ? [] : responses[index]));
  const value = picked.map((option) => ({
    settings: settingsOf(option),
    ...model.forecast(option.point),
    chance: chanceOf(option),
    rule: model.ruleAt(option.values, responses.indexOf(results[0] ?? responses[0])),
    nearest: model.nearestTrial(option.point),
    tested: doubtsOf(option).length === 0,
  }));
  const reasons = [
    ...(best.violation > 0 ? [missOf(best, demands)] : marginalLimits(best, demands, responses, settings.confidence)),
    ...model.unlearned(results),
    ...doubts.filter(({ code }) => !settings.wishes.extrapolate || code === 'unseen-category'),
  ];
  const { interval, chance } = value[0];
  const note =
    best.violation === 0 &&
    chance < 0.5 &&
    `A single part meets the goals with a chance of only ${percent(chance)}, as results scatter more than they allow.`;
  return { value, reasons, details: { interval, ...(found.steps && { steps: found.steps }), ...(note && { note }) } };
}
