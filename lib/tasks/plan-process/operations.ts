import { MachiningError } from '../../errors';
import { countsOf } from '../../statistics';
import type { Cell } from '../../table/cells';
import { nameKey } from '../../table/names';

/** One character for each step, whose code is its operation's number. Strings are quick to compare, count and cut. */
export type Route = string;

/** The code before the first step and after the last. */
export const EDGE = 0;

const MOST_OPERATIONS = 2000;

/** Text without the differences of case, width and spacing that typing brings. */
export const plainText = (cell: Cell): string => nameKey(String(cell ?? ''));

/** The names of operations, numbered from 1. */
export class Operations {
  readonly names: string[] = [];
  private readonly steps = new Map<string, Route>();

  constructor(names: string[]) {
    for (const name of names) this.add(name);
  }

  /** Each operation under its commonest spelling. */
  static of(routes: string[][]): Operations {
    const spellings = [...Map.groupBy(countsOf(routes.flat()), ([name]) => plainText(name)).values()];
    return new Operations(spellings.map((own) => own.sort((a, b) => b[1] - a[1])[0][0]));
  }

  find(name: string): Route | undefined {
    return this.steps.get(name) ?? this.steps.get(plainText(name));
  }

  private add(name: string): Route {
    if (this.names.length === MOST_OPERATIONS) {
      const message = `There are over ${MOST_OPERATIONS} different operations, such as '${name}'. Use their names without each part's details.`;
      throw new MachiningError('too-large', message);
    }
    const step = String.fromCharCode(this.names.push(name));
    this.steps.set(name, step).set(plainText(name), step);
    return step;
  }

  /** Operations that are new become known. */
  encode(names: string[]): Route {
    return names.map((name) => this.find(name) ?? this.add(name)).join('');
  }

  decode(route: Route): string[] {
    return Array.from(route, (step) => this.names[step.charCodeAt(0) - 1]);
  }
}
