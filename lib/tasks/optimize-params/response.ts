// How one result follows from the settings, and how sure that is.
import { beliefAt, type GaussianProcess } from '../../learners/gaussian-process';
import { normalShare } from '../../statistics';
import { fromScale, toScale, type Scale } from './problem';
import { heightAt, type Surface } from './surfaces';

export interface Response {
  name: string;
  scale: Scale;
  blend: { share: number; surface: Surface }[];
  /** Added to the blend. After a logarithm, it turns the median into the mean. */
  lift: number;
  /** The deviation of a new reading about the blend, as held-out trials showed it. It is scaled. */
  doubt: number;
  /** Knows where trials are sparse, and so where the doubt is greater. */
  process: GaussianProcess | undefined;
  /** The blend's held-out error over that of the process alone. */
  sharpness: number;
  /** The standard deviation of the result over the trials, in its own unit. */
  spread: number;
  /** A result that was never negative, such as a roughness, is not predicted to be. */
  neverNegative: boolean;
  learnable: boolean;
}

export interface Forecast {
  value: number;
  /** Holds 9 readings in 10. */
  interval: [low: number, high: number];
  chanceWithin(low: number, high: number): number;
}

export const COVERAGE = { share: 0.9, deviations: 1.645 };

export function blendAt({ blend }: Response, point: Float64Array): number {
  let total = 0;
  for (const { share, surface } of blend) total += share * heightAt(surface, point);
  return total;
}

export const floored = ({ neverNegative }: Response, value: number): number =>
  neverNegative ? Math.max(value, 0) : value;

const unscaled = (response: Response, value: number) => floored(response, fromScale(response.scale, value));

export const unflooredAt = (response: Response, point: Float64Array): number =>
  fromScale(response.scale, blendAt(response, point) + response.lift);

export const valueAt = (response: Response, point: Float64Array): number =>
  floored(response, unflooredAt(response, point));

export const doubtAt = ({ doubt, process, sharpness }: Response, point: Float64Array): number =>
  Math.max(doubt, process ? sharpness * Math.sqrt(beliefAt(process, point).variance) : 0);

export function forecastAt(response: Response, point: Float64Array): Forecast {
  const { scale, lift } = response;
  const centre = blendAt(response, point);
  const doubt = doubtAt(response, point);
  const below = (value: number) => normalShare((toScale(scale, value) - centre) / doubt);
  const reach = COVERAGE.deviations * doubt;
  return {
    value: unscaled(response, centre + lift),
    interval: [unscaled(response, centre - reach), unscaled(response, centre + Math.max(reach, lift))],
    chanceWithin: (low, high) => below(high) - below(low),
  };
}
