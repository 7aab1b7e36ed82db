// How well verdicts agree with known classes, for a training's report and for `evaluate`.
import { mean } from '../../statistics';
import { auroc, classificationScore, type ClassificationScore } from '../../validation/classification-metrics';
import { percent } from '../../words';
import type { PartClass } from './method';
import type { Judgement } from './verdict';

export interface Outcome extends Omit<Judgement, 'reasons'> {
  name: string;
  truth: PartClass;
}

/** A figure is null where there are no pictures to measure it on. */
export interface Figures {
  auroc: number | null;
  goodStopped: number | null;
  badPassed: number | null;
  classes: ClassificationScore;
  scores: { good: number[]; bad: number[] };
  /** The good pictures that scored highest and the bad ones that scored lowest. A wrong label shows up here. */
  worst: Record<'good' | 'bad', { name: string; score: number }[]>;
}

const WORST_SHOWN = 5;

export function figuresOf(outcomes: Outcome[], somePass: boolean): Figures {
  const ranked = somePass ? outcomes.toSorted((a, b) => a.score - b.score) : [];
  const [good, bad] = [true, false].map((side) => ranked.filter(({ truth }) => truth.passes === side));
  const scores = { good: good.map(({ score }) => score), bad: bad.map(({ score }) => score) };
  const passed = (side: Outcome[]) => mean(side.map(({ verdict }) => Number(verdict === 'pass')));
  const first = (side: Outcome[]) => side.slice(0, WORST_SHOWN).map(({ name, score }) => ({ name, score }));
  return {
    auroc: good.length > 0 && bad.length > 0 ? auroc(scores.good, scores.bad) : null,
    goodStopped: good.length > 0 ? 1 - passed(good) : null,
    badPassed: bad.length > 0 ? passed(bad) : null,
    classes: classificationScore(
      outcomes.map(({ truth }) => truth.name),
      outcomes.map(({ label }) => label),
    ),
    scores,
    worst: { good: first(good.toReversed()), bad: first(bad) },
  };
}

export function summaryOf({ goodStopped, badPassed, classes, scores }: Figures): string {
  if (goodStopped === null && badPassed === null) {
    return `It names ${percent(classes.accuracy)} of the pictures rightly; always naming the commonest class gets ${percent(classes.baseline)}.`;
  }
  const stops = goodStopped === null ? [] : [`It stops ${percent(goodStopped)} of ${scores.good.length} good parts.`];
  const passes =
    badPassed === null
      ? 'The share of defects that would pass is unmeasured, as there were no pictures of any.'
      : `It passes ${percent(badPassed)} of ${scores.bad.length} defective parts.`;
  return [...stops, passes].join(' ');
}
