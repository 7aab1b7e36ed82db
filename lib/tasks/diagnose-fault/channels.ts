// From the inputs' values to the channels of a window. A category has a channel for each of its levels.
import type { Reason } from '../../results';
import type { Shape } from '../../signals/signal';
import { clamp, countKnown, deviation, mean } from '../../statistics';
import type { Cell } from '../../table/cells';
import { describeCategory, isCategory, type CategoryInput } from '../input-columns';
import { missingInput, unseenCategory } from '../reports';

interface NumberInput {
  name: string;
  centre: number;
  scale: number;
}

export type Input = NumberInput | CategoryInput;

/** One input's values in turn: numbers with NaN for a gap, or a category's names with null for one. */
export type Series = Float64Array | Cell[];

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

/** A gap takes the value before it, or at the window's start the one after. A window of gaps stays as it is. */
function bridged(values: Series): Series {
  let held = values.find((value) => !isGap(value)) ?? values[0];
  return (values as Cell[]).map((value) => (isGap(value) ? held : (held = value)));
}

function writeNumbers({ centre, scale }: NumberInput, values: Float64Array, into: Float32Array): void {
  for (let i = 0; i < values.length; i++) into[i] = clamp((values[i] - centre) / scale, -FURTHEST, FURTHEST) || 0;
}

/** Gives the last level that training never saw, if there is one. */
function writeLevels({ levels }: CategoryInput, values: Series, into: Float32Array): string | undefined {
  let unseen;
  for (const [i, value] of values.entries()) {
    const level = levels.indexOf(value as string);
    if (level >= 0) into[level * values.length + i] = 1;
    else unseen = (value as string | null) ?? unseen;
  }
  return unseen;
}

/** Writes the window that begins at `start` into `signal`, which holds zeros, and gives what was amiss in it. */
export function writeWindow(inputs: Input[], series: Series[], start: number, length: number, signal: Float32Array) {
  const reasons: Reason[] = [];
  let at = 0;
  inputs.forEach((input, column) => {
    const whole = series[column];
    const given =
      whole instanceof Float64Array ? whole.subarray(start, start + length) : whole.slice(start, start + length);
    const hasGap = given instanceof Float64Array ? countKnown(given) < length : given.includes(null);
    const values = hasGap ? bridged(given) : given;
    if (hasGap) reasons.push(missingInput(input.name));
    if (isCategory(input)) {
      const unseen = writeLevels(input, values, signal.subarray(at));
      if (unseen) reasons.push(unseenCategory(input.name, unseen));
    } else writeNumbers(input, values as Float64Array, signal.subarray(at));
    at += length * (isCategory(input) ? input.levels.length : 1);
  });
  return reasons;
}
