// Names the channels and frequency bands behind an answer.
import type { Trait } from '../../signals/profile';
import { addTo, indexOfMost, sum } from '../../statistics';
import { rounded } from '../../values';
import type { ClassMemory } from './familiarity';

/** For each trait: how much it speaks for the answer, signed by whether it is higher or lower than it would be. */
export type Weights = Float64Array;

export interface Evidence {
  channels: { channel: string; share: number }[];
  bands: { channel: string; from: number; to: number; unit: string; change: 'higher' | 'lower'; share: number }[];
}

const SHOWN = 5;
const LEAST_SHARE = 0.01;

/** The log-likelihood ratio of each trait, were it normally distributed in both classes. */
export function weightsAgainst(profile: Float32Array, answer: ClassMemory, rival: ClassMemory): Weights {
  const weights = new Float64Array(profile.length);
  for (let i = 0; i < weights.length; i++) {
    const apart = answer.centre[i] - rival.centre[i];
    const lead = apart * (2 * profile[i] - answer.centre[i] - rival.centre[i]);
    const variances = answer.spread[i] * answer.spread[i] + rival.spread[i] * rival.spread[i];
    weights[i] = (Math.sign(apart) * Math.max(0, lead)) / variances;
  }
  return weights;
}

/** Chance alone puts every trait about two leeways out now and then. */
export const weightsOfDepartures = (departures: Float64Array): Weights =>
  departures.map((value) => Math.sign(value) * Math.max(0, value * value - 4));

const largest = <Item extends { share: number }>(items: Item[]) =>
  items
    .filter(({ share }) => share >= LEAST_SHARE)
    .sort((a, b) => b.share - a.share)
    .slice(0, SHOWN);

export class Explainer {
  constructor(
    private readonly traits: Trait[],
    /** For each channel. */
    private readonly names: string[],
  ) {}

  private bandOf([from, to]: [number, number], sampleRate: number | undefined) {
    const shown = (cycles: number) => rounded(cycles * (sampleRate ?? 1), 3);
    return { from: shown(from), to: shown(to), unit: sampleRate ? 'Hz' : 'cycles per sample' };
  }

  evidence(weights: Weights, sampleRate: number | undefined): Evidence {
    const { traits, names } = this;
    const sizes = new Float64Array(names.length);
    for (let i = 0; i < traits.length; i++) sizes[traits[i].channel] += Math.abs(weights[i]);
    const total = sum(sizes) || 1;
    const byName = new Map<string, number>();
    names.forEach((name, channel) => addTo(byName, name, sizes[channel] / total));
    const bands = [];
    for (const [i, { channel, band }] of traits.entries()) {
      const share = Math.abs(weights[i]) / total;
      if (band && share >= LEAST_SHARE) bands.push({ channel, band, share, isHigher: weights[i] > 0 });
    }
    return {
      channels: largest(Array.from(byName, ([channel, share]) => ({ channel, share }))),
      bands: largest(bands).map(({ channel, band, share, isHigher }) => ({
        channel: names[channel],
        ...this.bandOf(band, sampleRate),
        change: isHigher ? 'higher' : 'lower',
        share,
      })),
    };
  }

  /** The trait that weighs most, in words. */
  clue(weights: Weights, sampleRate: number | undefined): string {
    const most = indexOfMost(weights.map(Math.abs));
    const { channel, kind, band, part } = this.traits[most];
    const { from, to, unit } = this.bandOf(band ?? [0, 0], sampleRate);
    const what = band ? `power at ${from} to ${to} ${unit}` : part ? `level in samples ${part.join(' to ')}` : kind;
    return `'${this.names[channel]}' has ${weights[most] > 0 ? 'a higher' : 'a lower'} ${what}`;
  }
}
