// Bayesian optimisation: the next trial is the one whose expected improvement, times its chance of keeping the limits,
// is greatest. Without goals it is the one about which least is known.
import { evolve, populationFor, randomGenes } from '../../learners/evolution';
import { beliefAt, condition, fitKernel, meanAt, observe } from '../../learners/gaussian-process';
import type { Random } from '../../random';
import { evenlySpread, mean, normalShare, sum } from '../../statistics';
import { squaredDistance } from '../../vectors';
import { demandsOf, excess, type Demand } from './demands';
import { decoderOf, type Domain } from './domains';
import { casesOf, fromScale, scaleOf } from './problem';
import { COVERAGE } from './response';
import { LEAST_DIFFERENCE, type Space, type Values } from './space';
import { valuesOf, type Trials } from './trials';
import type { Wishes } from './wishes';

/** What is believed of one result, in its own unit. */
async function learnResult(trials: Trials, { name, values }: Trials['results'][number], space: Space) {
  const cases = casesOf(trials, values);
  const means = Float64Array.from(cases, (rows) => mean(rows.map((row) => values[row])));
  const scale = scaleOf(means, false);
  let seen = observe(
    cases.map(([row]) => space.pointOf(valuesOf(trials, row))),
    means.map((value) => (value - scale.centre) / scale.spread),
  );
  let process = condition(await fitKernel(seen, space.factorOf), seen);
  return {
    name,
    spread: scale.spread,
    noise: scale.spread * Math.sqrt(process.noise),
    at(point: Float64Array) {
      const belief = beliefAt(process, point);
      return { value: fromScale(scale, belief.mean), doubt: scale.spread * Math.sqrt(belief.variance + 1e-12) };
    },
    /** Takes a planned trial as if it had come out as expected, so that the next is planned elsewhere. */
    assume(point: Float64Array) {
      seen = {
        points: [...seen.points, point],
        values: Float64Array.of(...seen.values, meanAt(process, point)),
        counts: Float64Array.of(...seen.counts, 1e3),
      };
      process = condition(process, seen);
    },
  };
}

type Belief = Awaited<ReturnType<typeof learnResult>>;

/** The cost of the aims under these weights, its doubt, and the chance that the limits are kept. */
function outlook(beliefs: Belief[], demands: Demand[], weights: number[], values: Values, point: Float64Array) {
  let [cost, variance, chance, violation] = [0, 0, 1, 0];
  demands.forEach(({ index, isSetting, aim, low, high, spread }, i) => {
    const { value, doubt } = isSetting ? { value: values[index], doubt: 1e-6 * spread } : beliefs[index].at(point);
    cost += (weights[i] * aim * value) / spread;
    variance += ((weights[i] * aim * doubt) / spread) ** 2;
    chance *= normalShare((high - value) / doubt) - normalShare((low - value) / doubt);
    violation += excess(value, low, high) / spread;
  });
  return { cost, doubt: Math.sqrt(variance), chance, violation };
}

function expectedGain(lead: number, doubt: number): number {
  const deviate = lead / doubt;
  return Math.max(0, lead * normalShare(deviate) + (doubt * Math.exp(-(deviate ** 2) / 2)) / Math.sqrt(2 * Math.PI));
}

export async function promisingTrials(
  trials: Trials,
  space: Space,
  domains: Domain[],
  wishes: Wishes,
  count: number,
  random: Random,
) {
  const beliefs = await Promise.all(trials.results.map((result) => learnResult(trials, result, space)));
  const demands = demandsOf(wishes, space.factors, beliefs);
  const aims = demands.filter(({ aim }) => aim !== 0).length;
  const decoders = domains.map(decoderOf);
  const known: Values[] = evenlySpread(casesOf(trials, trials.results[0].values), 1000).map(([row]) =>
    valuesOf(trials, row),
  );
  const planned: Float64Array[] = [];
  return Array.from({ length: count }, () => {
    // Each trial strikes another balance between the aims.
    const weights = demands.map(() => (aims > 1 ? -Math.log(1 - random()) : 1));
    const lookAt = (values: Values, point = space.pointOf(values)) => outlook(beliefs, demands, weights, values, point);
    const record = Math.min(
      ...known.map((values) => lookAt(values)).map(({ cost, violation }) => (violation > 0 ? Infinity : cost)),
    );
    function assess(genes: Float64Array) {
      const values = genes.map((gene, i) => decoders[i](gene));
      const point = space.pointOf(values);
      const { cost, doubt, chance, violation } = lookAt(values, point);
      const ignorance = () => sum(beliefs.map((belief) => belief.at(point).doubt / belief.spread));
      const gain = aims > 0 && record < Infinity ? expectedGain(record - cost, doubt) : ignorance();
      const isRepeat = planned.some((other) => squaredDistance(point, other) < LEAST_DIFFERENCE ** 2);
      return { genes, values, point, violation, merit: isRepeat ? -1 : gain * chance };
    }
    const size = populationFor(domains.length);
    type Tried = ReturnType<typeof assess>;
    const compare = (a: Tried, b: Tried) => b.merit - a.merit || a.violation - b.violation;
    const first = Array.from({ length: 8 * size }, () => assess(randomGenes(domains.length, random)))
      .sort(compare)
      .slice(0, size);
    const isSettled = (best: Tried, poor: Tried) => poor.merit > 0.99 * best.merit;
    const [{ values, point }] = evolve(first, {
      assess,
      compare,
      isSettled,
      generations: 20 + 4 * domains.length,
      random,
    });

    const expected = beliefs.map((belief) => ({ ...belief, ...belief.at(point) }));
    for (const belief of beliefs) belief.assume(point);
    known.push(values);
    planned.push(point);
    const intervalOf = ({ value, doubt, noise }: (typeof expected)[number]) =>
      [-1, 1].map((side) => value + side * COVERAGE.deviations * Math.hypot(doubt, noise));
    return {
      settings: space.settingsOf(values),
      predicted: Object.fromEntries(expected.map(({ name, value }) => [name, value])),
      interval: Object.fromEntries(expected.map((each) => [each.name, intervalOf(each)])),
    };
  });
}
