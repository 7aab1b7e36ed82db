// The scale that scores and thresholds share: 0 is the typical good part, and 1 in 20 good parts scores above 1.
import { mean, median, quantile } from '../../statistics';

export interface ScoreScale {
  zero: number;
  unit: number;
}

export function scaleOf(goodScores: number[]): ScoreScale {
  const zero = median(goodScores);
  return { zero, unit: Math.max(quantile(goodScores, 0.95) - zero, 1e-6) };
}

export const onScale = (score: number, { zero, unit }: ScoreScale): number => (score - zero) / unit;

/**
 * The score that a new good part exceeds with at most this chance, if it is like the held-out ones. Where they are
 * too few to show that, their worst quarter is carried on as an exponential tail.
 */
export function thresholdFor(goodScores: ArrayLike<number>, rate: number): number {
  const sorted = Float64Array.from(goodScores).sort();
  const allowed = rate * (sorted.length + 1);
  if (allowed >= 1) return sorted[sorted.length - Math.floor(allowed)];
  const tail = sorted.subarray(Math.floor(0.75 * (sorted.length - 1)));
  return sorted[sorted.length - 1] + (mean(tail) - tail[0]) * Math.log(1 / allowed);
}
