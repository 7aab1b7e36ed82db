import { listNames, MachiningError } from '../../errors';
import { clamp, mean, quantileOfSorted, sortedKnown } from '../../statistics';
import type { Table } from '../../table/table';
import type { Timeline } from './timeline';

export interface NumberInput {
  name: string;
  mean: number;
  /** The range that training covered. */
  low: number;
  high: number;
  /** How far beyond that range a live value is still trusted. */
  slack: number;
  /** The longest time for which training saw it unchanged. Absent if it never changed within a run. */
  longestUnchanged: number | undefined;
}

export interface CategoryInput {
  name: string;
  levels: string[];
}

export interface Inputs {
  numbers: NumberInput[];
  categories: CategoryInput[];
}

/** The nearest value that may be trusted. NaN stays NaN, and so equals nothing. */
export const nearestTrusted = ({ low, high, slack }: NumberInput, value: number): number =>
  clamp(value, low - slack, high + slack);

export const isInRange = (input: NumberInput, value: number): boolean => nearestTrusted(input, value) === value;

const MAX_LEVELS = 100;
const MAX_INPUTS = 200;
/** Values this many widths of the middle nine tenths away from it are faults, such as a logged open circuit. */
const WILD = 5;

/** Turns wild values into gaps, in place, and counts them. One would ruin a fit, and widen the trusted range. */
export function removeWildValues(values: Float64Array): number {
  const sorted = sortedKnown(values);
  const [low, high] = [0.05, 0.95].map((share) => quantileOfSorted(sorted, share));
  const reach = WILD * (high - low);
  let removed = 0;
  for (let row = 0; reach > 0 && row < values.length; row++) {
    if (!(values[row] < low - reach || values[row] > high + reach)) continue;
    values[row] = NaN;
    removed++;
  }
  return removed;
}

/** The range of all but the outermost hundredth of the values, or of all where that would be a single point. */
export function usualRange(values: Float64Array): [low: number, high: number] {
  const sorted = sortedKnown(values);
  const [low, high] = [0.005, 0.995].map((share) => quantileOfSorted(sorted, share));
  return low < high ? [low, high] : [sorted[0], sorted[sorted.length - 1]];
}

function longestUnchanged(values: Float64Array, { runs, times, clock }: Timeline): number | undefined {
  let longest = 0;
  let changes = false;
  for (const rows of runs) {
    let first = -1;
    for (const row of rows) {
      if (Number.isNaN(values[row])) continue;
      changes ||= first >= 0 && values[row] !== values[first];
      if (values[row] !== values[first]) first = row;
      longest = Math.max(longest, times[row] - times[first] + clock.step);
    }
  }
  return changes ? longest : undefined;
}

export function describeNumber(name: string, values: Float64Array, timeline: Timeline): NumberInput {
  const [low, high] = usualRange(values);
  const slack = (high - low) / 2 || Math.abs(high) / 20;
  return { name, mean: mean(values), low, high, slack, longestUnchanged: longestUnchanged(values, timeline) };
}

export function describeCategory(name: string, cells: (string | null)[]): CategoryInput {
  const levels = [...new Set(cells)].filter((level) => level !== null).sort();
  if (levels.length <= MAX_LEVELS) return { name, levels };
  throw new MachiningError(
    'bad-table',
    `The input '${name}' has ${levels.length} different texts, such as '${levels[0]}'. A category may have ${MAX_LEVELS}.`,
  );
}

/** The named inputs or, with none named, every column that has no other part to play. */
export function inputNames(table: Table, named: string[], targets: string[], otherRoles: unknown[]): string[] {
  const isFree = (name: string) => !targets.includes(name) && !otherRoles.includes(name) && !table.column(name).isLabel;
  const names = named.length > 0 ? named : table.names.filter(isFree);
  const empty = names.find((name) => table.column(name).kind === 'empty');
  const twice = names.find((name) => targets.includes(name));
  if (empty) throw new MachiningError('bad-table', `The input '${empty}' has no values.`);
  if (twice) throw new MachiningError('bad-setting', `'${twice}' is both an input and a target.`);
  if (names.length === 0)
    throw new MachiningError('bad-table', `No column of ${listNames(table.names)} is left as an input.`);
  if (names.length > MAX_INPUTS)
    throw new MachiningError('too-large', `Name up to ${MAX_INPUTS} inputs, not ${names.length}.`);
  return names;
}
