// How often fixed convolutions exceed thresholds drawn from the data, after Dempster, Schmidt and Webb (MiniRocket, 2021).
import { shuffle, type Random } from '../random';
import { clamp, quantileOfSorted, range } from '../statistics';
import type { Describe, Shape } from './signal';

/** Nine taps, of which three weigh 2 and the others -1. */
interface Kernel {
  raised: number[];
  channels: number[];
  /** Without padding, the places where taps lie beyond the window are left out. */
  padded: boolean;
  thresholds: Float32Array;
}

export type RandomKernels = { dilation: number; kernels: Kernel[] }[];

const TAPS = 9;
const taps = [...range(TAPS)];
const TRIPLES = taps.flatMap((a) => taps.slice(a + 1).flatMap((b) => taps.slice(b + 1).map((c) => [a, b, c])));
/** Features × window length. The paper's 10,000 features suit short windows, and would hold up a fast stream. */
const WORK = 1.1e6;
/** In a longer window, a share is estimated from every few places. */
const MOST_PLACES = 256;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Convolves one window at one dilation after another. */
class Convolver {
  private readonly reach: number;
  private readonly step: number;
  private readonly padded: Float32Array[];
  /** For each channel, the sum of all nine taps, which every kernel of a dilation shares. */
  private readonly totals: Float32Array[];
  private readonly output: Float32Array;
  private dilation = 1;

  constructor(private readonly shape: Shape) {
    const { channels, length } = shape;
    this.reach = length >> 1;
    // An odd step does not lock on to a tone at a half or a quarter of the sample rate.
    this.step = Math.ceil(length / MOST_PLACES) | 1;
    this.padded = Array.from({ length: channels }, () => new Float32Array(length + 2 * this.reach));
    this.totals = this.padded.map(() => new Float32Array(Math.ceil(length / this.step)));
    this.output = this.totals[0].slice();
  }

  start(signal: Float32Array, dilation: number, channels: Iterable<number> = this.padded.keys()): void {
    const { length } = this.shape;
    const { step } = this;
    this.dilation = dilation;
    for (const channel of channels) {
      const [series, totals] = [this.padded[channel], this.totals[channel].fill(0)];
      series.set(signal.subarray(channel * length, (channel + 1) * length), this.reach);
      for (const tap of taps) {
        const from = this.placeOf(tap);
        for (let i = 0; i < totals.length; i++) totals[i] += series[from + i * step];
      }
    }
  }

  private placeOf(tap: number): number {
    return this.reach + (tap - 4) * this.dilation;
  }

  /** The result lasts until the next call. */
  convolve({ raised, channels, padded }: Omit<Kernel, 'thresholds'>): Float32Array {
    const { step } = this;
    const margin = padded ? 0 : 4 * this.dilation;
    const first = Math.floor(margin / step);
    const end = Math.ceil((this.shape.length - margin) / step);
    const output = this.output.fill(0);
    const a = this.placeOf(raised[0]);
    const b = this.placeOf(raised[1]);
    const c = this.placeOf(raised[2]);
    for (const channel of channels) {
      const series = this.padded[channel];
      const totals = this.totals[channel];
      for (let i = first, at = first * step; i < end; i++, at += step) {
        output[i] += 3 * (series[a + at] + series[b + at] + series[c + at]) - totals[i];
      }
    }
    return output.subarray(first, end);
  }
}

/** How many thresholds each kernel has at each dilation. They crowd towards the short dilations. */
function thresholdsByDilation(length: number): Map<number, number> {
  const perKernel = Math.floor(clamp(WORK / length, 840, 10_000) / TRIPLES.length);
  const steps = Math.min(32, Math.ceil(perKernel / 3));
  const widest = (length - 1) / (TAPS - 1);
  const counts = new Map<number, number>();
  for (let i = 0; i < perKernel; i++) {
    const dilation = Math.floor(widest ** ((i % steps) / (steps - 1)));
    counts.set(dilation, (counts.get(dilation) ?? 0) + 1);
  }
  return counts;
}

export function drawKernels(shape: Shape, drawExample: () => Float32Array, random: Random): RandomKernels {
  const convolver = new Convolver(shape);
  const order = range(shape.channels);
  let drawn = 0;
  return [...thresholdsByDilation(shape.length)].map(([dilation, count], step) => ({
    dilation,
    kernels: TRIPLES.map((raised, i) => {
      const mixed = Math.floor((Math.min(TAPS, shape.channels) + 1) ** random());
      shuffle(order, random, mixed);
      const kernel = { raised, channels: [...order.subarray(0, mixed)], padded: (i + step) % 2 === 0 };
      convolver.start(drawExample(), dilation, kernel.channels);
      const sorted = new Float64Array(convolver.convolve(kernel)).sort();
      const thresholds = Float32Array.from({ length: count }, () => quantileOfSorted(sorted, (++drawn * GOLDEN) % 1));
      return { ...kernel, thresholds };
    }),
  }));
}

function shareAbove(series: Float32Array, threshold: number): number {
  let count = 0;
  for (let i = 0; i < series.length; i++) count = (count + +(series[i] > threshold)) | 0;
  return count / series.length;
}

export function kernelShares(shape: Shape, groups: RandomKernels): Describe {
  const convolver = new Convolver(shape);
  const width = groups.reduce((total, { kernels }) => total + kernels.length * kernels[0].thresholds.length, 0);
  return (signal) => {
    const features = new Float32Array(width);
    let at = 0;
    for (const { dilation, kernels } of groups) {
      convolver.start(signal, dilation);
      for (const kernel of kernels) {
        const output = convolver.convolve(kernel);
        for (const threshold of kernel.thresholds) features[at++] = shareAbove(output, threshold);
      }
    }
    return features;
  };
}
