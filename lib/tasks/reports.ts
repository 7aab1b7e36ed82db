import type { Reason, Report } from './task';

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
