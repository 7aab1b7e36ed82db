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
