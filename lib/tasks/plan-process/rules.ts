// Holds routes to a planner's constraints, and to the repeats that past routes have.
import { MachiningError } from '../../errors';
import { indexOfLeast, range } from '../../statistics';
import { align } from '../../validation/sequence-metrics';
import { listNames } from '../../words';
import type { Constraints } from './constraints';
import type { Habits } from './habits';
import type { Operations, Route } from './operations';

/** What it costs to put an operation beside one that it never was, against 1 for each that it is out of order with. */
const STRANGE_NEIGHBOUR = 0.4;

export class Rules {
  readonly first: Route;
  private readonly required: Route;
  private readonly forbidden: Route;
  /** Pairs of steps, with all that follow from them. */
  private readonly order: Set<string>;

  constructor(
    { first, require, forbid, precede }: Constraints,
    private readonly operations: Operations,
    readonly habits: Habits,
  ) {
    const unknown = [...first, ...require, ...forbid, ...precede.flat()].find((name) => !operations.find(name));
    if (unknown !== undefined) {
      const message = `A constraint names '${unknown}', which is in no past route. The operations are ${listNames(operations.names)}.`;
      throw new MachiningError('bad-value', message);
    }
    [this.first, this.required, this.forbidden] = [first, require, forbid].map((names) => operations.encode(names));
    const stated = Map.groupBy(
      precede.map((pair) => operations.encode(pair)),
      ([before]) => before,
    );
    this.order = new Set([...stated.values()].flat());
    for (const [a, b] of this.order) for (const [, c] of stated.get(b) ?? []) this.order.add(a + c);
    const contradiction = this.contradiction();
    if (contradiction)
      throw new MachiningError('bad-value', `The constraints contradict each other: ${contradiction}.`);
  }

  private contradiction(): string | undefined {
    const { first, required, forbidden, order } = this;
    const named = (steps: Route) => listNames(this.operations.decode(steps));
    const both = Array.from(forbidden).find((step) => (first + required).includes(step));
    if (both)
      return `${named(both)} is forbidden, and also ${first.includes(both) ? 'among the first steps' : 'required'}`;
    const circle = [...order].flatMap(([a, b]) => (a === b ? a : []));
    if (circle.length > 0) return `precede goes round in a circle through ${named(circle.join(''))}`;
    const fixed =
      first +
      Array.from(required)
        .filter((step) => !first.includes(step))
        .join('');
    const broken = [...order].find(([a, b]) => first.includes(b) && fixed.lastIndexOf(a) > first.indexOf(b));
    return (
      broken &&
      `${named(broken[0])} must precede ${named(broken[1])}, but the first steps have ${named(broken[1])} before it`
    );
  }

  /** Whether a step may be added at the end. */
  private allows(route: Route, step: Route): boolean {
    if (this.forbidden.includes(step) || !this.habits.mayFollow(route, step)) return false;
    return this.order.size === 0 || !Array.from(route).some((earlier) => this.order.has(step + earlier));
  }

  /** Puts a step, with its escort, where past routes would. The order is transitive, so there always is a place. */
  private insert(route: Route, step: Route): Route {
    const { habits, order } = this;
    const steps = Array.from(route);
    const from = Math.max(this.first.length, steps.findLastIndex((other) => order.has(other + step)) + 1);
    const bound = steps.findIndex((other) => order.has(step + other));
    if (bound >= 0 && bound < from) return route;
    const places = Array.from(range((bound < 0 ? steps.length : bound) - from + 1), (i) => from + i);
    const escort = habits.escortOf(step);
    const costOf = (place: number) =>
      steps.reduce((cost, other, i) => cost + Math.max(0, habits.lead(step, other) * (i < place ? 1 : -1)), 0) +
      STRANGE_NEIGHBOUR * Number(!habits.areNeighbours(steps[place - 1], step)) +
      STRANGE_NEIGHBOUR * Number(![step, escort ?? step].some((last) => habits.areNeighbours(last, steps[place])));
    const place = places[indexOfLeast(places.map(costOf))];
    const [plain, escorted] = [step, step + (escort ?? '')].map(
      (added) => route.slice(0, place) + added + route.slice(place),
    );
    return this.pruned(escorted.slice(this.first.length)).kept === escorted ? escorted : plain;
  }

  /** The first steps, and then those of the rest that may follow. */
  private pruned(rest: Route): { kept: Route; dropped: Route } {
    let [kept, dropped] = [this.first, ''];
    for (const step of rest) {
      if (this.allows(kept, step)) kept += step;
      else dropped += step;
    }
    return { kept, dropped };
  }

  /** The route with as few changes as make it keep the rules. It is empty if all of it is forbidden. */
  mend(route: Route): Route {
    const { first, required, forbidden } = this;
    const places = first ? align(route, first) : [];
    const { kept, dropped } = this.pruned(
      first
        ? Array.from(route)
            .filter((_, i) => places[i] < 0)
            .join('')
        : route,
    );
    let mended = kept;
    for (const step of dropped + required) {
      if (!mended.includes(step) && !forbidden.includes(step)) mended = this.insert(mended, step);
    }
    return mended;
  }
}
