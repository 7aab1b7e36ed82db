import type { Prediction, Reason, Report } from '../results';
import { brief } from '../words';
import { ATTENTION, GO, type Output } from './task';

/** `skipped` counts the rows left out, by reason. */
export function rowCounts(read: number, skipped: Record<string, number>): Report['rows'] {
  const reasons = Object.entries(skipped).flatMap(([reason, count]) => (count > 0 ? { reason, count } : []));
  return { read, used: reasons.reduce((left, { count }) => left - count, read), skipped: reasons };
}

/** The reason that every answer of an unlearnable model carries. */
export const unlearnedReasons = (report: Report): Reason[] =>
  report.learnable ? [] : [{ code: 'not-learnable', message: report.summary }];

export const missingInput = (name: string): Reason => ({ code: 'missing-input', message: `'${name}' has no value.` });

export const unseenCategory = (name: string, value: string): Reason => ({
  code: 'unseen-category',
  message: `'${name}' is '${value}', which training never saw.`,
});

export const outOfRange = (name: string, value: number, low: number, high: number): Reason => ({
  code: 'out-of-range',
  message: `'${name}' is ${brief(value)}, well outside the ${brief(low)} to ${brief(high)} seen in training.`,
});

/** An answer with any reason to doubt it needs attention. */
export const answerOf = ({ value, reasons, details }: Prediction, version: number): Output => ({
  port: reasons.length > 0 ? ATTENTION : GO,
  payload: value,
  details: { ...details, version, reasons },
});
