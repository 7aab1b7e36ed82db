// Weighs the anomaly score and the two learners of defects into one score.
import { evenlySpread, indexOfLeast, mean, sum } from '../../statistics';
import { thresholdFor } from '../../validation/calibration';
import { auroc } from '../../validation/classification-metrics';
import type { Example } from './method';
import { onScale, scaleOf, type ScoreScale } from './score-scale';

/** The anomaly score; then, where defects were taught, the spotter's and the classifier's. */
export type Evidence = number[];

export interface Blend {
  scales: ScoreScale[];
  shares: number[];
  mixed: ScoreScale;
  /** An anomaly that good parts hardly ever reach. */
  rare: number;
}

const NAMES = ['anomaly', 'defect spotter', 'whole-picture classifier'];
const PARTS = 6;
const MOST_COMPARED = 400;

const mix = (evidence: Evidence, { scales, shares }: Pick<Blend, 'scales' | 'shares'>) =>
  sum(evidence.map((value, i) => shares[i] * onScale(value, scales[i])));

/** However little weight it has, a rare anomaly fails a part, since it may be a defect that was never taught. */
export function blendScore(evidence: Evidence, blend: Blend): { score: number; untaught: boolean } {
  const taught = onScale(mix(evidence, blend), blend.mixed);
  const untaught = 1 + 2 * (onScale(evidence[0], blend.scales[0]) - blend.rare);
  return evidence.length > 1 && untaught > taught
    ? { score: untaught, untaught: true }
    : { score: taught, untaught: false };
}

/** The share of good and bad pairs in the wrong order, softened so that a wide margin counts for something. */
function disorder(good: number[], bad: number[]): number {
  const { unit } = scaleOf(good);
  return mean(bad.map((high) => mean(good.map((low) => 1 / (1 + Math.exp((4 * (high - low)) / unit))))));
}

function bestShares(scales: ScoreScale[], goodAndBad: Evidence[][]): number[] {
  const trials: number[][] = [];
  for (let a = 0; a <= PARTS; a++) {
    for (let b = 0; a + b <= PARTS; b++) trials.push([a, b, PARTS - a - b].map((parts) => parts / PARTS));
  }
  const errors = trials.map((shares) => {
    const [good, bad] = goodAndBad.map((side) =>
      evenlySpread(side, MOST_COMPARED).map((each) => mix(each, { scales, shares })),
    );
    return disorder(good, bad);
  });
  return trials[indexOfLeast(errors)];
}

export function learnBlend(evidence: Evidence[], examples: Example[]) {
  const [good, bad] = [true, false].map((side) => evidence.filter((_, i) => examples[i].passes === side));
  const column = (side: Evidence[], i: number) => side.map((each) => each[i]);
  const scales = evidence[0].map((_, i) => scaleOf(column(good, i)));
  const shares = scales.length > 1 ? bestShares(scales, [good, bad]) : [1];
  const mixed = scaleOf(good.map((each) => mix(each, { scales, shares })));
  const blend: Blend = { scales, shares, mixed, rare: onScale(thresholdFor(column(good, 0), 0.01), scales[0]) };
  const candidates = shares.map((share, i) => ({
    name: NAMES[i],
    share,
    auroc: bad.length > 0 ? auroc(column(good, i), column(bad, i)) : null,
  }));
  return { blend, candidates };
}
