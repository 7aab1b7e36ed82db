import { blendShares, mixOf } from '../../learners/blend';
import { rowOf } from '../../learners/features';
import { FoldMoments } from '../../learners/moments';
import { bestPenalty, predictLinear, Ridge, type Design, type LinearWeights } from '../../learners/ridge';
import { indexOfLeast, mean, median, pick } from '../../statistics';
import { residuals, rootMeanSquare } from '../../validation/regression-metrics';
import type { View } from './feature-layout';
import type { Problem, Solution } from './problem';

/** Features whose deviations lie within this factor of the usual one are taken to share a unit. */
const SAME_UNIT = 10;
/** A target gets penalties and shares of its own if they cut its error to this part. */
const OWN_CHOICE = 0.75;

interface Variant {
  name: string;
  view: View;
  design: Design;
  /** One for each target. */
  ridges: Ridge[];
}

/**
 * Standardising magnifies a sensor that hardly moved, and its noise with it.
 * This design holds features of one unit back alike per degree, rather than per deviation.
 */
function perUnitDesign(columns: number[], allSpreads: Float64Array): Design {
  const spreads = pick(allSpreads, columns);
  const usual = median(spreads);
  const isAlike = (spread: number) => spread > usual / SAME_UNIT && spread < usual * SAME_UNIT;
  const sharedVariance = mean(spreads.filter(isAlike).map((spread) => spread ** 2));
  return { columns, stiffness: Array.from(spreads, (spread) => (isAlike(spread) ? sharedVariance / spread ** 2 : 1)) };
}

function variantsOf(problem: Problem): Variant[] {
  const { features, targets, folds, views, spreads } = problem;
  const moments = new FoldMoments(features, folds);
  const designs = views.flatMap((view) => [
    { view, label: view.name, design: { columns: view.columns, stiffness: view.columns.map(() => 1) } },
    { view, label: `${view.name}, per unit`, design: perUnitDesign(view.columns, spreads) },
  ]);
  const plain = targets.map((target) => Ridge.plain(moments, target));
  const robust = targets.map((target, t) => {
    problem.progress((0.2 * t) / targets.length);
    const penalties = designs.map(({ design }) => bestPenalty([plain[t]], design));
    const best = indexOfLeast(penalties.map(({ error }) => error));
    const reweigh = (ridge: Ridge) =>
      ridge.robust(moments, features, target, ridge.fit(designs[best].design, penalties[best].step));
    // The second round takes its weights from a fit that the outliers no longer drag.
    return reweigh(reweigh(plain[t]));
  });
  return Object.entries({ ridge: plain, 'robust ridge': robust }).flatMap(([kind, ridges]) =>
    designs.map(({ view, label, design }) => ({ name: `${kind} on ${label}`, view, design, ridges })),
  );
}

const predictFolds = ({ features, folds }: Problem, foldWeights: LinearWeights[]) =>
  Float64Array.from(folds.ofRow, (fold, row) => predictLinear(foldWeights[fold], rowOf(features, row)));

/** Each variant's penalty and share, chosen for the given targets together, and the error that each target then has. */
function choose(problem: Problem, variants: Variant[], targets: number[]) {
  const { rows } = problem.features;
  const steps = variants.map(
    ({ ridges, design }) =>
      bestPenalty(
        targets.map((t) => ridges[t]),
        design,
      ).step,
  );
  const errors = variants.map(({ ridges, design }, i) => {
    const joined = new Float64Array(targets.length * rows);
    targets.forEach((t, at) => {
      const { foldWeights } = ridges[t].crossValidate(design, steps[i]);
      joined.set(residuals(problem.targets[t], predictFolds(problem, foldWeights)), at * rows);
    });
    return joined;
  });
  const shares = blendShares(errors);
  const mixed = mixOf(errors, shares);
  return { steps, shares, rmse: targets.map((_, at) => rootMeanSquare(mixed.subarray(at * rows, (at + 1) * rows))) };
}

/**
 * Blends ridge fits over the feature views. A log has few independent stretches to choose by, so the targets pool
 * their evidence, and each fold is predicted from all the others. The blend is then judged like any other candidate.
 */
export function blendRidges(problem: Problem): {
  view: View;
  weights: LinearWeights[];
  heldOut: Float64Array[];
  variants: Solution['candidates'];
} {
  const variants = variantsOf(problem);
  const targets = [...problem.targets.keys()];
  const pooled = choose(problem, variants, targets);
  const choices = targets.map((t) => {
    const own = targets.length > 1 ? choose(problem, variants, [t]) : pooled;
    return own.rmse[0] < OWN_CHOICE * pooled.rmse[t] ? own : pooled;
  });
  const fitted = variants.map(({ name, design, ridges }, i) => ({
    name,
    shares: choices.map(({ shares }) => shares[i]),
    weights: choices.map(({ steps }, t) => ridges[t].fit(design, steps[i])),
    heldOut: choices.map(({ steps }, t) =>
      predictFolds(
        problem,
        problem.folds.learnsFrom.map((folds) => ridges[t].fit(design, steps[i], folds)),
      ),
    ),
  }));
  const blend = (part: 'weights' | 'heldOut') =>
    choices.map(({ shares }, t) =>
      mixOf(
        fitted.map((variant) => variant[part][t]),
        shares,
      ),
    );
  const { view } = variants[indexOfLeast(pooled.shares.map((share) => -share))];
  return { view, weights: blend('weights'), heldOut: blend('heldOut'), variants: fitted };
}
