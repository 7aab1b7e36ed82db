// Picks a few answers that differ from each other, among all that a search has looked at.
import { evenlySpread, indexOfLeast, sum } from '../../statistics';
import { farthestFirst, squaredDistance } from '../../vectors';
import { bySafety, type Option } from './quest';
import { LEAST_DIFFERENCE } from './space';

/** In spreads. Aims whose best answers are this close do not conflict. */
const LEAST_CONFLICT = 0.02;
/** In spreads. A lead this small on an aim is no reason to keep an answer. More aims have a larger front to thin. */
const leastLead = (aims: number) => Math.min(0.1, 0.002 * (aims - 1) ** 3);
const MOST_WEIGHED = 200;

function different(ranked: Option[], count: number): Option[] {
  const picked: Option[] = [];
  for (const option of ranked) {
    if (picked.every(({ point }) => squaredDistance(point, option.point) >= LEAST_DIFFERENCE ** 2)) picked.push(option);
    if (picked.length === count) break;
  }
  return picked;
}

/** Those that no other beats on every aim. `ranked` is in order of total cost, so none is beaten by a later one. */
function frontOf(ranked: Option[]): Option[] {
  const front: Option[] = [];
  const lead = leastLead(ranked[0].costs.length);
  for (const option of ranked) {
    if (!front.some(({ costs }) => costs.every((cost, aim) => cost <= option.costs[aim] + lead))) front.push(option);
  }
  return front;
}

/** The most balanced comes first. The others are as far apart as can be, and in order of the first aim. */
function tradeOffs(front: Option[], count: number): Option[] {
  const byAim = front[0].costs.map((_, aim) => front.map(({ costs }) => costs[aim]));
  const ideal = byAim.map((costs) => Math.min(...costs));
  const spans = byAim.map((costs, aim) => Math.max(...costs) - ideal[aim]);
  if (spans.every((span) => span < LEAST_CONFLICT)) return [front[0]];
  const places = front.map(({ costs }) =>
    Float64Array.from(costs, (cost, aim) => (cost - ideal[aim]) / (spans[aim] || 1)),
  );
  const balanced = indexOfLeast(places.map((place) => Math.max(...place)));
  const order = [balanced, ...front.keys()];
  const [first, ...others] = farthestFirst(
    order.map((i) => places[i]),
    count,
  ).chosen.map((i) => front[order[i]]);
  return [first, ...others.sort((a, b) => a.costs[0] - b.costs[0])];
}

/** Where nothing meets the goals, it is the nearest miss alone. */
export function shortlist(options: Option[], count: number, chanceOf: (option: Option) => number): Option[] {
  const safest = options.reduce((best, option) => (bySafety(option, best) < 0 ? option : best));
  if (safest.untested + safest.violation > 0) return [safest];
  const fit = options.filter(({ untested, violation }) => untested + violation === 0);
  const safe = fit.filter(({ risk }) => risk === 0);
  const ranked = (safe.length > 0 ? safe : fit).sort((a, b) => a.risk - b.risk || sum(a.costs) - sum(b.costs));
  if (safest.costs.length === 1 || safe.length === 0) return different(ranked, count);
  if (safest.costs.length > 1) return tradeOffs(frontOf(ranked), count);
  const weighed = evenlySpread(ranked, MOST_WEIGHED).map((option) => ({ option, chance: chanceOf(option) }));
  return different(
    weighed.sort((a, b) => b.chance - a.chance).map(({ option }) => option),
    count,
  );
}
