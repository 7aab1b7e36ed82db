// The goals of a search, one for each name, checked against the model.
import { MachiningError } from '../../errors';
import { brief, listNames } from '../../words';
import { isCategory } from '../input-columns';
import type { Factor } from './space';
import type { Goal, Wishes } from './wishes';

export interface Demand {
  name: string;
  /** Its place among the results or, for a goal such as the fastest feed, among the settings. */
  index: number;
  isSetting: boolean;
  /** 1 to minimise, -1 to maximise, 0 for neither. */
  aim: number;
  low: number;
  high: number;
  /** What counts as much in its unit. */
  spread: number;
}

/** Of a result's spread, for a target without a tolerance. */
const USUAL_TOLERANCE = 0.05;

function bandOf({ min, max, target }: Goal, spread: number): [number, number] {
  if (!target) return [min, max];
  const { value, tolerance = USUAL_TOLERANCE * spread } = target;
  return [Math.max(min, value - tolerance), Math.min(max, value + tolerance)];
}

/** Every limit holds, and the last aim. */
export function demandsOf({ goals }: Wishes, factors: Factor[], results: { name: string; spread: number }[]): Demand[] {
  const numbers = factors.flatMap((factor, index) =>
    isCategory(factor)
      ? []
      : { name: factor.name, index, isSetting: true, spread: (factor.high - factor.low) / 3 || 1 },
  );
  const known = [...results.map(({ name, spread }, index) => ({ name, index, isSetting: false, spread })), ...numbers];
  return [...Map.groupBy(goals, ([name]) => name)].map(([name, own]) => {
    const subject = known.find((each) => each.name === name);
    if (!subject) {
      throw new MachiningError(
        'bad-value',
        `There is a goal for '${name}', which is none of ${listNames(known.map((each) => each.name))}.`,
      );
    }
    const bands = own.map(([, goal]) => bandOf(goal, subject.spread));
    const [low, high] = [Math.max(...bands.map(([each]) => each)), Math.min(...bands.map(([, each]) => each))];
    if (low > high) {
      const message = `The goals for '${name}' ask for at least ${brief(low)} and at most ${brief(high)}. A message can narrow the form's goals, but not widen them.`;
      throw new MachiningError('bad-value', message);
    }
    return { ...subject, aim: own.findLast(([, { aim }]) => aim)?.[1].aim ?? 0, low, high };
  });
}

export const excess = (value: number, low: number, high: number): number => Math.max(0, low - value, value - high);

export const hasLimit = ({ low, high }: Demand): boolean => low > -Infinity || high < Infinity;
