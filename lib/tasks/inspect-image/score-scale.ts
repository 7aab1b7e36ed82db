// The scale that scores and thresholds share: 0 is the typical good part, and 1 in 20 good parts scores above 1.
import { median, quantile } from '../../statistics';

export interface ScoreScale {
  zero: number;
  unit: number;
}

export function scaleOf(goodScores: number[]): ScoreScale {
  const zero = median(goodScores);
  return { zero, unit: Math.max(quantile(goodScores, 0.95) - zero, 1e-6) };
}

export const onScale = (score: number, { zero, unit }: ScoreScale): number => (score - zero) / unit;
