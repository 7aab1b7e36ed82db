// What past routes show of how operations repeat and follow each other.
import { addTo } from '../../statistics';
import { countRuns } from '../../validation/sequence-metrics';
import { EDGE, type Route } from './operations';

const END = String.fromCharCode(EDGE);
const MOST_ORDERED = 2000;
/** An operation's escort follows it this often, and in at least so many routes. */
const [NEARLY_ALWAYS, LEAST_ESCORTS] = [0.95, 3];

function occurrences(route: Route, run: string): number {
  let count = 0;
  for (let at = route.indexOf(run); at >= 0; at = route.indexOf(run, at + 1)) count++;
  return count;
}

export class Habits {
  /** For each step and each pair of neighbours: the most in one route, and how many there are in all. */
  private readonly most = new Map<string, number>();
  private readonly totals = new Map<string, number>();
  private readonly routes = new Set<Route>();
  private readonly leads = new Map<string, number>();

  constructor(routes: Iterable<Route>) {
    for (const route of routes) this.add(route);
  }

  add(route: Route): void {
    if (this.routes.has(route)) return;
    this.routes.add(route);
    this.leads.clear();
    for (const [run, count] of [...countRuns(route, 1), ...countRuns(END + route + END, 2)]) {
      this.most.set(run, Math.max(count, this.most.get(run) ?? 0));
      addTo(this.totals, run, count);
    }
  }

  /** Two operations may be neighbours once even if they never were, but neither they nor one alone may loop. */
  mayFollow(route: Route, step: Route): boolean {
    const pair = route.slice(-1) + step;
    const mostPairs = this.most.get(pair) ?? Number(route.at(-1) !== step);
    return occurrences(route, step) < (this.most.get(step) ?? 0) && occurrences(route, pair) < mostPairs;
  }

  /** Whether one has ever come straight after the other. Undefined stands for the start or the end. */
  areNeighbours(before: Route = END, after: Route = END): boolean {
    return this.most.has(before + after);
  }

  /** The operation that nearly always comes next, such as an inspection. */
  escortOf(step: Route): Route | undefined {
    const least = Math.max(LEAST_ESCORTS, NEARLY_ALWAYS * (this.totals.get(step) ?? 0));
    for (const [run, count] of this.totals) {
      if (run.length === 2 && run[0] === step && run[1] !== END && count >= least) return run[1];
    }
    return undefined;
  }

  /** From 1 if `a` is always done before `b`, to -1 if always after. */
  lead(a: Route, b: Route): number {
    let lead = this.leads.get(a + b);
    if (lead !== undefined) return lead;
    let [total, count] = [0, 0];
    for (const route of this.routes) {
      if (!route.includes(a) || !route.includes(b)) continue;
      total += Number(route.lastIndexOf(a) < route.indexOf(b)) - Number(route.lastIndexOf(b) < route.indexOf(a));
      if (++count === MOST_ORDERED) break;
    }
    this.leads.set(a + b, (lead = total / (count + 1)));
    return lead;
  }
}
