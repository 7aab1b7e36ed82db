// From the stack's logits to a class, and the reasons why that class may not go to output 1.
import type { Reason } from '../../results';
import { indexOfMost, sum } from '../../statistics';
import { listNames, percent } from '../../words';
import { calibrated, type Stack } from './stack';

export interface Diagnosis {
  label: string;
  confidence: number;
  probabilities: Record<string, number>;
}

export interface Verdict {
  /** The index of the likeliest class. */
  best: number;
  probabilities: number[];
  reasons: Reason[];
}

export interface Judging {
  classes: string[];
  /** For each class. */
  healthy: boolean[];
  minConfidence: number;
}

export const noHealthyClass = (classes: string[]): string =>
  `No class is known to be healthy, so every answer leaves output 2. Name one of ${listNames(classes)} in the setting healthy.`;

export function verdictOf(stack: Stack | undefined, balanced: number[], judging: Judging): Verdict {
  const { classes, healthy, minConfidence } = judging;
  const probabilities = stack ? calibrated(stack, balanced) : [1];
  const best = indexOfMost(probabilities);
  const held = (code: string, message: string) => ({ best, probabilities, reasons: [{ code, message }] });
  if (!healthy.includes(true)) return held('no-healthy-class', noHealthyClass(classes));
  if (!healthy[best])
    return held('fault', `The signal looks like '${classes[best]}' (${percent(probabilities[best])}).`);
  const suspect = indexOfMost(balanced.map((logit, i) => (healthy[i] ? -Infinity : logit)));
  const chance = sum(probabilities.filter((_, i) => healthy[i]));
  // A fault that was rare in training is improbable even where it fits the signal best.
  const fitsFault = stack && !healthy[indexOfMost(balanced)];
  if (chance >= minConfidence && !fitsFault) return { best, probabilities, reasons: [] };
  return held('unsure', `The machine is probably healthy (${percent(chance)}), but it may be '${classes[suspect]}'.`);
}

export const diagnosisOf = ({ best, probabilities }: Verdict, classes: string[]): Diagnosis => ({
  label: classes[best],
  confidence: probabilities[best],
  probabilities: Object.fromEntries(classes.map((name, i) => [name, probabilities[i]])),
});
