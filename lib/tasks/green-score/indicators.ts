// How each indicator is put on a common scale, on which lower is greener.
import { clamp, quantileOfSorted, sortedKnown } from '../../statistics';
import type { Preference } from './settings';

export interface Indicator extends Preference {
  name: string;
  /** The values that training covered. */
  least: number;
  most: number;
  median: number;
  /** The same without strays, which lie further from the middle nine tenths than those are wide. */
  low: number;
  high: number;
  /** Whether ratios count and not differences, as where a few values are many times the rest. */
  logarithmic: boolean;
  /** The power of ten that the paper divides it by. */
  decade: number;
}

/** How many times as far the high values must reach as the low ones, for a logarithmic scale. */
const SKEWED = 5;

export function describeIndicator(name: string, values: Float64Array, preference: Preference): Indicator {
  const sorted = sortedKnown(values);
  const [least, lowish, median, highish, most] = [0, 0.05, 0.5, 0.95, 1].map((share) =>
    quantileOfSorted(sorted, share),
  );
  const logarithmic = least > 0 && median > lowish && highish - median > SKEWED * (median - lowish);
  const [floor, ceiling] = logarithmic
    ? [lowish ** 2 / highish, highish ** 2 / lowish]
    : [2 * lowish - highish, 2 * highish - lowish];
  const usual = lowish < highish ? sorted.filter((value) => value >= floor && value <= ceiling) : sorted;
  const [low, high] = [usual[0], usual[usual.length - 1]];
  const decade = 10 ** (Math.floor(Math.log10(Math.max(-least, most) || 1)) + 1);
  return { name, ...preference, least, most, median, low, high, logarithmic, decade };
}

/** 0 at the greenest usual value and 1 at the least green. It goes on beyond them. */
export function burdenOf({ low, high, logarithmic, better }: Indicator, value: number): number {
  if (low === high) return 0.5;
  const place = logarithmic
    ? Math.log(Math.max(value, 1e-300) / low) / Math.log(high / low)
    : (value - low) / (high - low);
  return better === 'lower' ? place : 1 - place;
}

/** A stray value must not draw a cluster to itself. */
export const boundedBurden = (indicator: Indicator, value: number): number => clamp(burdenOf(indicator, value), 0, 1);

/** The paper knows only indicators of which less is better, so the others are turned round. */
export const decimalScaled = ({ decade, better }: Indicator, value: number): number =>
  better === 'lower' ? value / decade : 1 - value / decade;

export const greenestOf = ({ better, low, high }: Indicator): number => (better === 'lower' ? low : high);

export const weighted = (indicators: Indicator[], values: ArrayLike<number>): number =>
  indicators.reduce((total, { weight }, i) => total + weight * values[i], 0);
