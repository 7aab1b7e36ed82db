// A window in terms that a person can be told: each channel's level, spread, peaks, course in time, and power by band.
import { channelsOf, meanOf, shorten, spreadOf, type Describe, type Shape } from './signal';
import { binCount, logPower, powerSpectrum, SHORTEST_SPECTRUM } from './spectrum';

export interface Trait {
  channel: number;
  kind: 'level' | 'spread' | 'peakiness' | 'course' | 'band';
  /** Of a course: the first and the last sample of its part, counted from 1. */
  part?: [first: number, last: number];
  /** In cycles per sample. */
  band?: [from: number, to: number];
}

/** The course is the level of each part against the whole. It shows where a machine's cycle goes otherwise. */
const partCount = (length: number) => (length < SHORTEST_SPECTRUM ? 0 : Math.min(16, length >> 2));
const MOST_BANDS = 32;
/** One bin alone varies too much from window to window. */
const LEAST_BINS = 4;

/** Bands widen with frequency, as shafts turn slowly and their tones lie close together. */
function bandEdges(length: number): number[] {
  if (length < SHORTEST_SPECTRUM) return [0];
  const bins = binCount(length);
  const count = Math.min(MOST_BANDS, bins / LEAST_BINS);
  const spare = bins - count * LEAST_BINS;
  return Array.from({ length: count + 1 }, (_, i) => i * LEAST_BINS + Math.round(spare * (i / count) ** 2));
}

export function traitsOf({ channels, length }: Shape): Trait[] {
  const cycles = bandEdges(length).map((edge) => edge && Math.min(0.5, (edge + 0.5) / (2 * binCount(length))));
  const edge = (part: number) => Math.floor((part * length) / partCount(length));
  const parts = Array.from({ length: partCount(length) }, (_, i): Trait['part'] => [edge(i) + 1, edge(i + 1)]);
  const kinds = length > 1 ? (['level', 'spread', 'peakiness'] as const) : (['level'] as const);
  return Array.from({ length: channels }, (_, channel): Trait[] => [
    ...kinds.map((kind) => ({ channel, kind })),
    ...parts.map((part): Trait => ({ channel, kind: 'course', part })),
    ...cycles.slice(1).map((to, i): Trait => ({ channel, kind: 'band', band: [cycles[i], to] })),
  ]).flat();
}

/** Gives a value for each of the shape's traits. */
export function profile(shape: Shape): Describe {
  if (shape.length === 1) return (signal) => signal;
  const edges = bandEdges(shape.length);
  const spectrumOf: ReturnType<typeof powerSpectrum> =
    edges.length > 1 ? powerSpectrum(shape.length) : (series) => series;
  const width = traitsOf(shape).length;
  return (signal) => {
    const traits = new Float32Array(width);
    let at = 0;
    for (const series of channelsOf(signal, shape)) {
      const { level, deviation, peak } = spreadOf(series);
      traits[at++] = level;
      traits[at++] = logPower(deviation ** 2);
      traits[at++] = logPower(peak ** 2) - logPower(deviation ** 2);
      for (const part of shorten(series, partCount(shape.length))) traits[at++] = part - level;
      const power = spectrumOf(series, level);
      for (let band = 1; band < edges.length; band++)
        traits[at++] = logPower(meanOf(power, edges[band - 1], edges[band]));
    }
    return traits;
  };
}
