import FFT from 'fft.js';
import { sum } from '../statistics';
import { channelsOf, meanOf, shorten, type Describe, type Shape } from './signal';

/** A shorter window has no spectrum worth the name. */
export const SHORTEST_SPECTRUM = 8;
const MOST_BINS = 512;

/** The floor stands for silence, far below any sensor's noise. */
export const logPower = (power: number): number => Math.log(power + 1e-8);

/** The length is padded to a power of two. */
export const binCount = (length: number): number => 2 ** Math.ceil(Math.log2(length)) / 2;

/**
 * Gives the power of a series in each bin. Bin i lies at (i + 1) / (2 × bins) cycles per sample. The mean is taken out
 * and the ends are tapered, or else a level or a strong tone would leak into every bin.
 */
export function powerSpectrum(length: number): (series: Float32Array, level?: number) => Float32Array {
  const bins = binCount(length);
  const fft = new FFT(2 * bins);
  const taper = Float64Array.from({ length }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / length) ** 2);
  const [tapered, waves] = [new Float64Array(2 * bins), new Float64Array(4 * bins)];
  return (series, level = meanOf(series)) => {
    for (let i = 0; i < length; i++) tapered[i] = (series[i] - level) * taper[i];
    fft.realTransform(waves, tapered);
    const power = new Float32Array(bins);
    for (let i = 1; i <= bins; i++) {
      power[i - 1] = (waves[2 * i] * waves[2 * i] + waves[2 * i + 1] * waves[2 * i + 1]) / length;
    }
    return power;
  };
}

/** Each channel's level and log spectrum. Coarser copies of the spectrum hold still when a change of speed moves tones. */
export function logSpectrum(shape: Shape): Describe {
  const spectrumOf = powerSpectrum(shape.length);
  const finest = Math.min(MOST_BINS, binCount(shape.length));
  const counts = [finest, finest / 4, finest / 16].filter((count) => count >= 1);
  return (signal) => {
    const features = new Float32Array(shape.channels * (1 + sum(counts)));
    let at = 0;
    for (const series of channelsOf(signal, shape)) {
      features[at++] = meanOf(series);
      let power = spectrumOf(series);
      for (const count of counts) {
        power = shorten(power, count);
        for (let i = 0; i < count; i++) features[at++] = logPower(power[i]);
      }
    }
    return features;
  };
}
