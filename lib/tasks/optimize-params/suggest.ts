// Proposes the next trials: an even spread at first, and then those with the most to gain.
import { MachiningError } from '../../errors';
import { seededRandom, shuffle, type Random } from '../../random';
import type { Prediction } from '../../results';
import { range } from '../../statistics';
import { tableOfRows } from '../../table/table';
import { parseNumber, type Row } from '../../values';
import { squaredDistance } from '../../vectors';
import { isCategory } from '../input-columns';
import { decoderOf, domainsOf, levelName, rangesFor, type Domain } from './domains';
import { promisingTrials } from './promise';
import { casesOf } from './problem';
import type { OptimizeSettings } from './settings';
import { Space, type Factor } from './space';
import { readTrials, trialCount, valuesOf, type Trials } from './trials';
import { narrowed, type Wishes } from './wishes';

const DESIGNS_TRIED = 100;
const USUAL_COUNT = 3;

/** A factor that spans both its trials and its ranges, so that trials may be proposed where there are none yet. */
function widened(name: string, tried: Factor | undefined, wishes: Wishes, categories: string[]): Factor {
  const ranges = rangesFor(name, wishes);
  const listed = ranges.flatMap(({ values = [] }) => values);
  if (
    tried ? isCategory(tried) : categories.includes(name) || listed.some((value) => Number.isNaN(parseNumber(value)))
  ) {
    return {
      name,
      levels: [...new Set([...(tried && isCategory(tried) ? tried.levels : []), ...listed.map(levelName)])],
    };
  }
  const own = tried && !isCategory(tried) ? [tried.low, tried.high] : [];
  const isBounded =
    listed.length > 0 || (['min', 'max'] as const).every((side) => ranges.some((each) => each[side] !== undefined));
  if (!tried && !isBounded)
    throw new MachiningError(
      'bad-value',
      `With no trials yet, '${name}' needs a range with a min and a max, or a list of values.`,
    );
  const [domain] = domainsOf(
    [{ name, low: own[0] ?? 0, high: own[1] ?? 0 }],
    { ...wishes, ranges: ranges.map((each) => [name, each]) },
    true,
  );
  const ends = [...own, ...[0, 1].map(decoderOf(domain))];
  return { name, low: Math.min(...ends), high: Math.max(...ends) };
}

/** Of many Latin hypercubes, the one whose points keep furthest from each other and from the trials so far. */
function spreadDesign(
  space: Space,
  domains: Domain[],
  done: Float64Array[],
  count: number,
  random: Random,
): number[][] {
  const decoders = domains.map(decoderOf);
  const designs = Array.from({ length: DESIGNS_TRIED }, () => {
    const orders = domains.map(() => range(count));
    for (const order of orders) shuffle(order, random);
    const rows = Array.from(range(count), (row) =>
      decoders.map((decode, i) => decode(count > 2 ? orders[i][row] / (count - 1) : random())),
    );
    const points = rows.map((values) => space.pointOf(values));
    let crowding = 0;
    points.forEach((point, i) => {
      for (const other of [...done, ...points.slice(0, i)]) crowding += 1 / (squaredDistance(point, other) + 1e-6) ** 2;
    });
    return { rows, crowding };
  });
  return designs.reduce((best, design) => (design.crowding < best.crowding ? design : best)).rows;
}

/** `rows` are all trials so far. */
export async function suggest(rows: Row[], payload: unknown, settings: OptimizeSettings): Promise<Prediction> {
  const wishes = narrowed(settings.wishes, payload);
  const ranged = [...new Set(wishes.ranges.map(([name]) => name))];
  const inputs = settings.inputs.length > 0 ? settings.inputs : ranged;
  const trials: Trials | undefined =
    rows.length > 0
      ? readTrials(tableOfRows(rows, settings.table.gaps), { ...settings, inputs, wishes, group: undefined }).trials
      : undefined;
  const names = trials?.factors.map(({ name }) => name) ?? inputs;
  if (names.length === 0) throw new MachiningError('bad-value', 'With no trials yet, give a range for each setting.');
  const space = new Space(names.map((name, i) => widened(name, trials?.factors[i], wishes, settings.categories)));
  const domains = domainsOf(space.factors, wishes, true);
  const random = seededRandom(settings.seed + rows.length);

  const cases = trials ? Math.min(...trials.results.map(({ values }) => casesOf(trials, values).length)) : 0;
  if (trials && cases >= names.length + 2) {
    const value = await promisingTrials(trials, space, domains, wishes, wishes.count ?? USUAL_COUNT, random);
    return { value, reasons: [], details: { basis: 'model', trials: rows.length } };
  }
  const done = trials ? Array.from(range(trialCount(trials)), (row) => space.pointOf(valuesOf(trials, row))) : [];
  const design = spreadDesign(space, domains, done, wishes.count ?? Math.max(8, 2 * names.length + 2) - cases, random);
  return {
    value: design.map((values) => ({ settings: space.settingsOf(values) })),
    reasons: [],
    details: { basis: 'design', trials: rows.length },
  };
}
