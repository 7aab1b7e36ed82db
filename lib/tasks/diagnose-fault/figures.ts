// How well answers agree with known classes, for a training's report and for `evaluate`.
import { deviation, mean, sum } from '../../statistics';
import {
  classificationScore,
  classifiesClearly,
  type ClassificationScore,
} from '../../validation/classification-metrics';
import { percent } from '../../words';
import { byClass, samplesIn, type Window } from './windows';

export interface Score extends ClassificationScore {
  /** The mean over classes. */
  f1: number;
}

export interface Outcome {
  healthy: boolean;
  passes: boolean;
}

/** Each is null where there are no windows to measure it on. */
export interface Outputs {
  /** The share of healthy windows that leave output 2. */
  healthyStopped: number | null;
  /** The share of faulty windows that leave output 1. */
  faultsPassed: number | null;
}

/** Of the way from chance to perfection. */
const LEAST_GAIN = 0.1;
/** Runs that are alike predict each other, so their luck comes in pairs, and they count as half as many. */
const PAIRED = Math.SQRT2;

export function scoreOf(windows: Window[], answers: string[]): Score {
  const score = classificationScore(
    windows.map(({ label }) => label),
    answers,
  );
  return { f1: mean(score.perClass.map(({ f1 }) => f1)), ...score };
}

export function outputsOf(outcomes: Outcome[]): Outputs {
  const wrongly = (side: boolean) => {
    const own = outcomes.filter(({ healthy }) => healthy === side);
    return own.length > 0 ? mean(own.map(({ passes }) => Number(passes !== side))) : null;
  };
  return { healthyStopped: wrongly(true), faultsPassed: wrongly(false) };
}

export function outputsSummary({ healthyStopped, faultsPassed }: Outputs): string[] {
  return [
    ...(healthyStopped === null ? [] : [`It flags ${percent(healthyStopped)} of healthy windows.`]),
    ...(faultsPassed === null ? [] : [`It passes ${percent(faultsPassed)} of faulty ones.`]),
  ];
}

export const scoreSummary = ({ accuracy, baseline }: Score, count: number): string =>
  `It names ${percent(accuracy)} of ${count} windows rightly; always naming the commonest class gets ${percent(baseline)}.`;

/** Student's t for a one-sided chance of 1%, to within a twentieth from 2 degrees of freedom on. */
const clearT = (freedom: number) => 2.33 + 3.7 / freedom + 11 / freedom ** 2;

/**
 * Whether the mean recall clearly beats chance. A run's windows are alike, and a learner that tells runs apart gets
 * whole runs right by luck, so the recall must also hold from run to run.
 */
export function beatsChance(windows: Window[], answers: string[], length: number, splitByTime: string[]): boolean {
  const classes = [...byClass(windows.map((window, i) => ({ ...window, hit: Number(answers[i] === window.label) })))];
  const recallOf = (own: { hit: number }[]) => mean(own.map(({ hit }) => hit));
  const perClass = classes.map(([, own]) => ({ recall: recallOf(own), count: samplesIn(own, length) / length }));
  const byRun = classes.map(([label, own]) =>
    Float64Array.from(Map.groupBy(own, ({ run }) => (splitByTime.includes(label) ? 0 : run)).values(), recallOf),
  );
  const chance = 1 / classes.length;
  const gain = mean(byRun.map(mean)) - chance;
  const freedom = sum(byRun.map((recalls) => recalls.length - 1));
  const variance = sum(byRun.map((recalls) => recalls.length * deviation(recalls) ** 2)) / freedom;
  const error = Math.sqrt(variance * sum(byRun.map((recalls) => 1 / recalls.length))) / classes.length;
  const holdsByRun = freedom < 2 || gain > clearT(freedom) * PAIRED * error;
  return classifiesClearly({ perClass }) && gain > LEAST_GAIN * (1 - chance) && holdsByRun;
}
