import { indexOfLeast, mean, sum } from '../statistics';

export function softmax(values: number[], temperature: number): number[] {
  const highest = Math.max(...values);
  const odds = values.map((value) => Math.exp((value - highest) / temperature));
  const total = sum(odds);
  return odds.map((value) => value / total);
}

/** The temperature that makes held-out class scores into the truest probabilities. */
export function fitTemperature(scores: number[][], labels: number[]): number {
  // As if one more example had been wrong, so that a few flawless ones do not justify certainty.
  const doubt = 1 / (labels.length + 2);
  const loss = (temperature: number) =>
    sum(
      scores.map((values, row) => {
        const surprises = softmax(values, temperature).map((probability) => -Math.log(probability + 1e-300));
        return (1 - doubt) * surprises[labels[row]] + doubt * mean(surprises);
      }),
    );
  const temperatures = Array.from({ length: 61 }, (_, i) => 10 ** (i / 15 - 2));
  return temperatures[indexOfLeast(temperatures.map(loss))];
}

/**
 * The score that a new good case exceeds with at most this chance, if it is like the held-out ones. Where they are
 * too few to show that, their worst quarter is carried on as an exponential tail.
 */
export function thresholdFor(goodScores: ArrayLike<number>, rate: number): number {
  const sorted = Float64Array.from(goodScores).sort();
  const allowed = rate * (sorted.length + 1);
  if (allowed >= 1) return sorted[sorted.length - Math.floor(allowed)];
  const tail = sorted.subarray(Math.floor(0.75 * (sorted.length - 1)));
  return sorted[sorted.length - 1] + (mean(tail) - tail[0]) * Math.log(1 / allowed);
}
