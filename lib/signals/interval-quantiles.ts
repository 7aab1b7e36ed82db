// Quantiles of ever shorter intervals, after Dempster, Schmidt and Webb (QUANT, 2024).
import { channelsOf, meanOf, shorten, type Describe, type Shape } from './signal';
import { powerSpectrum } from './spectrum';

const MOST_QUANTILES = 16;
const FINEST = 16;
/** Sorting is what costs, so the parts of a longer series are taken from a shortened copy. */
const LONGEST_DIVIDED = 128;
/** For the same reason, a longer window's differences are thinned and not divided, and its spectrum is shortened. */
const LONG_WINDOW = 512;
const THINNED = 256;

function addQuantiles(features: number[], interval: Float32Array): void {
  const sorted = interval.toSorted();
  const level = meanOf(interval);
  const count = Math.min(MOST_QUANTILES, Math.ceil(sorted.length / 4));
  for (let i = 0; i < count; i++) {
    const value = sorted[Math.round((count > 1 ? i / (count - 1) : 0.5) * (sorted.length - 1))];
    // Every other one tells the spread, whatever the level.
    features.push(i % 2 ? value - level : value);
  }
}

function addIntervals(features: number[], whole: Float32Array): void {
  addQuantiles(features, whole);
  const series = shorten(whole, LONGEST_DIVIDED);
  for (let parts = 2; parts <= Math.min(FINEST, series.length); parts *= 2) {
    const length = Math.ceil(series.length / parts);
    // Each interval overlaps the next by half.
    for (let half = 0; half <= 2 * parts - 2; half++) {
      const from = Math.round((half * (series.length - length)) / (2 * parts - 2));
      addQuantiles(features, series.subarray(from, from + length));
    }
  }
}

/** Over several samples, a difference is the smoothed slope. */
function differences(series: Float32Array, span: number): Float32Array {
  const steps = new Float32Array(series.length - span);
  for (let i = 0; i < steps.length; i++) steps[i] = series[i + span] - series[i];
  return steps;
}

function thinned(series: Float32Array): Float32Array {
  const step = Math.floor(series.length / THINNED) | 1;
  return series.slice(0, series.length / step).map((_, i) => series[i * step]);
}

export function intervalQuantiles(shape: Shape): Describe {
  const spectrumOf = powerSpectrum(shape.length);
  return (signal) => {
    const features: number[] = [];
    for (const series of channelsOf(signal, shape)) {
      addIntervals(features, series);
      const changes = [differences(series, 5), differences(differences(series, 1), 1)];
      if (shape.length > LONG_WINDOW) {
        for (const view of changes) addQuantiles(features, thinned(view));
        addIntervals(features, shorten(spectrumOf(series), LONGEST_DIVIDED / 2));
      } else for (const view of [...changes, spectrumOf(series)]) addIntervals(features, view);
    }
    return new Float32Array(features);
  };
}
