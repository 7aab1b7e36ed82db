import { mean, sum } from '../statistics';

export interface ClassificationScore {
  accuracy: number;
  /** The accuracy of always naming the commonest class. */
  baseline: number;
  perClass: { label: string; count: number; precision: number; recall: number; f1: number }[];
  /** A row for each true class and a column for each answer, both in the order of `perClass`. */
  confusion: number[][];
}

/** One-sided normal deviate for a chance of 1%. */
const CLEAR = 2.33;
/** The same chance for the best of some 25 tries. */
const CLEAR_FOR_THE_BEST = 3.35;

export function classificationScore(truths: string[], answers: string[]): ClassificationScore {
  const labels = [...new Set([...truths, ...answers])];
  const confusion = labels.map(() => labels.map(() => 0));
  truths.forEach((truth, i) => confusion[labels.indexOf(truth)][labels.indexOf(answers[i])]++);
  const perClass = labels.map((label, i) => {
    const [hits, count, named] = [confusion[i][i], sum(confusion[i]), sum(confusion.map((row) => row[i]))];
    return { label, count, precision: hits / named || 0, recall: hits / count || 0, f1: (2 * hits) / (count + named) };
  });
  return {
    accuracy: sum(confusion.map((row, i) => row[i])) / truths.length,
    baseline: Math.max(...perClass.map(({ count }) => count)) / truths.length,
    perClass,
    confusion,
  };
}

/** Judged by the mean recall, so that a rare class counts as much as a common one. */
export function classifiesClearly({ perClass }: { perClass: { count: number; recall: number }[] }): boolean {
  const present = perClass.filter(({ count }) => count > 0);
  const chance = 1 / present.length;
  const spread = Math.sqrt(sum(present.map(({ count }) => (chance * (1 - chance)) / count))) / present.length;
  return mean(present.map(({ recall }) => recall)) > chance + CLEAR * spread;
}

/** The chance that a bad case scores above a good one. */
export const auroc = (good: number[], bad: number[]): number =>
  mean(bad.map((high) => mean(good.map((low) => (Math.sign(high - low) + 1) / 2))));

/** The Mann-Whitney test, for a score that was chosen as the best on these same cases. */
export function ranksClearly(good: number[], bad: number[]): boolean {
  const spread = Math.sqrt((good.length + bad.length + 1) / (12 * good.length * bad.length));
  // A handful of cases could not pass the stricter test even in perfect order.
  const needed = Math.max(0.5 + CLEAR * spread, Math.min(0.9, 0.5 + CLEAR_FOR_THE_BEST * spread));
  return auroc(good, bad) > needed;
}
