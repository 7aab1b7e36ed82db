// The values that each setting may take in a search.
import { MachiningError, mustBe } from '../../errors';
import { clamp } from '../../statistics';
import { toCell, USUAL_GAPS } from '../../table/cells';
import { parseNumber, rounded } from '../../values';
import { listNames } from '../../words';
import { isCategory } from '../input-columns';
import type { Factor, NumberFactor } from './space';
import type { Range, Wishes } from './wishes';

/** Either a list of values in rising order, or every value between two bounds. */
export type Domain = { values: number[] } | { low: number; high: number };

const MOST_STEPS = 100_000;
/** Without a step, a setting is rounded to about this part of its range. */
const FINEST = 1e-3;

/** A category's name as a table gives it, in which 7.0 is 7. */
export const levelName = (text: string): string => String(toCell(text, USUAL_GAPS) ?? text);

function allows({ min = -Infinity, max = Infinity, step, values }: Range, value: number): boolean {
  const steps = step ? (value - (min > -Infinity ? min : 0)) / step : 0;
  return (
    value >= min &&
    value <= max &&
    Math.abs(steps - Math.round(steps)) < 1e-6 &&
    (values?.map(parseNumber).includes(value) ?? true)
  );
}

function stepsBetween(low: number, high: number, { min = 0, step = 1 }: Range, name: string): number[] {
  const [first, last] = [Math.floor((low - min) / step), Math.ceil((high - min) / step)];
  if (last - first > MOST_STEPS)
    throw new MachiningError('too-large', `The step of '${name}' gives over ${MOST_STEPS} values.`);
  const values = Array.from({ length: last - first + 1 }, (_, i) =>
    Number(rounded(min + (first + i) * step).toFixed(15)),
  );
  return values.filter((value) => value >= low && value <= high);
}

/** Undefined if there is no such value. */
function numbersWithin(low: number, high: number, ranges: Range[], name: string): Domain | undefined {
  const listed = ranges.find(({ values }) => values)?.values?.map(parseNumber);
  const stepped = ranges.find(({ step }) => step);
  if (low > high) return undefined;
  if (!listed && !stepped) return low < high ? { low, high } : { values: [low] };
  const values = (listed ?? stepsBetween(low, high, stepped ?? {}, name))
    .filter((value) => value >= low && value <= high && ranges.every((range) => allows(range, value)))
    .sort((a, b) => a - b);
  return values.length > 0 ? { values } : undefined;
}

function numberDomain({ name, low, high }: NumberFactor, ranges: Range[], beyondTrials: boolean): Domain | undefined {
  const word = ranges.flatMap(({ values = [] }) => values).find((value) => Number.isNaN(parseNumber(value)));
  if (word !== undefined) throw mustBe('bad-value', `A value of '${name}'`, 'a number', word);
  const least = Math.max(
    ...ranges.map(({ min, values }) => min ?? (values ? Math.min(...values.map(parseNumber)) : -Infinity)),
  );
  const most = Math.min(
    ...ranges.map(({ max, values }) => max ?? (values ? Math.max(...values.map(parseNumber)) : Infinity)),
  );
  const tried = beyondTrials ? undefined : numbersWithin(Math.max(least, low), Math.min(most, high), ranges, name);
  // Where the ranges leave no tried value, the answer is found all the same, and is held as untested.
  const [from, to] = [least > -Infinity ? least : Math.min(low, most), most < Infinity ? most : Math.max(high, least)];
  return tried ?? numbersWithin(from, to, ranges, name);
}

function levelDomain({ name, levels }: Exclude<Factor, NumberFactor>, ranges: Range[]): Domain | undefined {
  const lists = ranges.map(({ values }) => {
    if (values) return values.map(levelName);
    throw new MachiningError(
      'bad-value',
      `'${name}' is a category, so its range is a list among ${listNames(levels)}.`,
    );
  });
  const values = [...levels.keys()].filter((level) => lists.every((list) => list.includes(levels[level])));
  if (values.length > 0) return { values };
  // An untried level still gets the best answer, and is held.
  return lists[0].some((level) => lists.every((list) => list.includes(level))) ? { values: [-1] } : undefined;
}

export const rangesFor = (name: string, { ranges }: Wishes): Range[] =>
  ranges.flatMap(([other, range]) => (other === name ? range : []));

export function domainsOf(factors: Factor[], wishes: Wishes, beyondTrials: boolean): Domain[] {
  const names = factors.map(({ name }) => name);
  const unknown = wishes.ranges.find(([name]) => !names.includes(name));
  if (unknown)
    throw new MachiningError('bad-value', `There is no setting '${unknown[0]}'. The settings are ${listNames(names)}.`);
  return factors.map((factor) => {
    const ranges = rangesFor(factor.name, wishes);
    const domain = isCategory(factor) ? levelDomain(factor, ranges) : numberDomain(factor, ranges, beyondTrials);
    if (domain) return domain;
    const shown = ranges.map((range) => range.values?.join(' or ') ?? JSON.stringify(range)).join(', and also ');
    const message = `No value of '${factor.name}' is allowed: it must be ${shown}. A message can narrow the form's ranges, but not widen them.`;
    throw new MachiningError('bad-value', message);
  });
}

/** Turns a gene between 0 and 1 into an allowed value. */
export function decoderOf(domain: Domain): (gene: number) => number {
  if ('values' in domain)
    return (gene) => domain.values[Math.min(domain.values.length - 1, Math.floor(gene * domain.values.length))];
  const { low, high } = domain;
  const digits = -Math.floor(Math.log10(FINEST * (high - low)));
  const power = 10 ** Math.abs(digits);
  return (gene) => {
    if (gene <= 0 || gene >= 1) return gene <= 0 ? low : high;
    const value = low + gene * (high - low);
    return clamp(digits >= 0 ? Math.round(value * power) / power : Math.round(value / power) * power, low, high);
  };
}
