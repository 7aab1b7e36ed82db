// From the inputs' values to the channels of a window. A category has a channel for each of its levels.
import type { Shape } from '../../signals/signal';
import { clamp, deviation, mean } from '../../statistics';
import { describeCategory, isCategory, type CategoryInput } from '../input-columns';
import { missingInput, unseenCategory } from '../reports';
import type { Reason } from '../task';

export type Input = { name: string; centre: number; scale: number } | CategoryInput;

/** One input's values in turn: numbers with NaN for a gap, or a category's names with null for one. */
export type Series = Float64Array | (number | string | null)[];

/** In deviations. Anything further is as strange, and would only overflow. */
const FURTHEST = 1e6;

export const isGap = (value: Series[number]): boolean => value === null || Number.isNaN(value);

export function describeInput(name: string, series: Series): Input {
  if (!(series instanceof Float64Array)) return describeCategory(name, series as (string | null)[]);
  const centre = mean(series);
  const spread = deviation(series);
  // A constant's deviation is rounding error.
  return { name, centre, scale: spread > 1e-9 * Math.abs(centre) ? spread : Math.abs(centre) || 1 };
}

/** The input behind each channel. */
export const inputsByChannel = (inputs: Input[]): Input[] =>
  inputs.flatMap((input): Input[] => (isCategory(input) ? input.levels.map(() => input) : [input]));

export const shapeOf = (inputs: Input[], length: number): Shape => ({
  channels: inputsByChannel(inputs).length,
  length,
});

/**
 * Writes the window that begins at `start` into `signal`, which holds zeros, and gives what was amiss in it.
 * A gap takes the value before it, or at the window's start the one after.
 */
export function writeWindow(inputs: Input[], series: Series[], start: number, length: number, signal: Float32Array) {
  const reasons: Reason[] = [];
  let at = 0;
  inputs.forEach((input, column) => {
    const values = series[column];
    let first = 0;
    while (first < length && isGap(values[start + first])) first++;
    let held = values[start + first];
    let [hasGap, unseen] = [first > 0, ''];
    for (let i = 0; i < length && first < length; i++) {
      if (isGap(values[start + i])) hasGap = true;
      else held = values[start + i];
      if (isCategory(input)) {
        const level = input.levels.indexOf(held as string);
        if (level < 0) unseen = held as string;
        else signal[at + level * length + i] = 1;
      } else signal[at + i] = clamp(((held as number) - input.centre) / input.scale, -FURTHEST, FURTHEST);
    }
    if (hasGap) reasons.push(missingInput(input.name));
    if (unseen) reasons.push(unseenCategory(input.name, unseen));
    at += length * (isCategory(input) ? input.levels.length : 1);
  });
  return reasons;
}
