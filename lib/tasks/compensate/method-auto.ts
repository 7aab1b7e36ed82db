import { blendShares } from '../../learners/blend';
import type { DenseEnsemble } from '../../learners/dense-network';
import { rowOf } from '../../learners/features';
import { binFeatures, growForest, predictForest, type Forest } from '../../learners/forest';
import { FoldMoments } from '../../learners/moments';
import { predictLinear, RidgeSearch, type Design, type RidgeFit } from '../../learners/ridge';
import { seededRandom } from '../../random';
import { clamp, indexOfLeast, mean, median, pick, range, sum } from '../../statistics';
import { rowsWhere } from '../../validation/folds';
import { residuals } from '../../validation/regression-metrics';
import type { View } from './feature-layout';
import { denseNetworks, type TargetMix } from './predictor';
import { noPredictions, predictInto, type Candidate, type Problem, type Solution } from './problem';

const FOREST = { rowsPerTree: 2000, leastLeaf: 3 };
const TRIAL_TREES = 16;
const FINAL_TREES = 96;
const NETWORK = { hidden: [64, 64], batchSize: 64, rate: 0.005, weightDecay: 0.1, members: 3 };
/** Features whose deviations lie within this factor of the usual one are taken to share a unit. */
const SAME_UNIT = 10;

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

function ridgeCandidates(problem: Problem): (Candidate & { view: View; fits: RidgeFit[] })[] {
  const { features, targets, folds, views, spreads } = problem;
  const moments = new FoldMoments(features, folds);
  const designs = views.flatMap((view) => [
    { view, label: view.name, design: { columns: view.columns, stiffness: view.columns.map(() => 1) } },
    { view, label: `${view.name}, per unit`, design: perUnitDesign(view.columns, spreads) },
  ]);
  const fitsByTarget = targets.map((target, t) => {
    problem.progress((0.3 * t) / targets.length);
    const plain = RidgeSearch.plain(moments, target);
    const plainFits = designs.map(({ design }) => plain.fit(design));
    const best = indexOfLeast(plainFits.map(({ error }) => error));
    // The second round takes its weights from a fit that the outliers no longer drag.
    const once = plain.robust(moments, features, target, plainFits[best]).fit(designs[best].design);
    const robust = plain.robust(moments, features, target, once);
    return [...plainFits, ...designs.map(({ design }) => robust.fit(design))];
  });
  return ['ridge', 'robust ridge']
    .flatMap((kind) => designs.map(({ view, label }) => ({ view, name: `${kind} on ${label}` })))
    .map((variant, i) => {
      const fits = fitsByTarget.map((list) => list[i]);
      const heldOut = fits.map(({ foldWeights }) =>
        Float64Array.from(folds.ofRow, (fold, row) => predictLinear(foldWeights[fold], rowOf(features, row))),
      );
      return { ...variant, fits, heldOut };
    });
}

function forestCandidate(problem: Problem, view: View): Candidate & { fit(target: number): Forest } {
  const { features, targets, folds } = problem;
  const binned = binFeatures(features, view.columns);
  const random = seededRandom(problem.seed);
  const grow = (t: number, rows: Int32Array, trees: number) => {
    const known = rows.filter((row) => !Number.isNaN(targets[t][row]));
    return known.length > 0 ? growForest(binned, targets[t], known, { ...FOREST, trees }, random) : undefined;
  };
  const heldOut = noPredictions(problem);
  for (let fold = 0; fold < folds.count; fold++) {
    problem.progress(0.3 + (0.2 * fold) / folds.count);
    const [unseen, seen] = [true, false].map((inFold) => rowsWhere(folds, (other) => (other === fold) === inFold));
    heldOut.forEach((values, t) => {
      const forest = grow(t, seen, TRIAL_TREES);
      for (const row of unseen) values[row] = forest ? predictForest(forest, rowOf(features, row)) : 0;
    });
  }
  const fit = (t: number) => {
    const known = range(features.rows).filter((row) => !Number.isNaN(targets[t][row]));
    return growForest(binned, targets[t], known, { ...FOREST, trees: FINAL_TREES }, random);
  };
  return { name: `forest on ${view.name}`, heldOut, fit };
}

async function networkCandidate(problem: Problem, view: View): Promise<Candidate & { fit(): Promise<DenseEnsemble> }> {
  const { features, targets, folds } = problem;
  const { trainDense, adam } = denseNetworks();
  const engine = problem.engine();
  const layout = { columns: view.columns, hidden: NETWORK.hidden, outputs: targets.length, shortcut: true };
  // About a hundred passes over a small log, and a fixed budget for a large one.
  const steps = clamp(Math.round((100 * features.rows) / NETWORK.batchSize), 200, 2000);
  const optimiser = adam({ ...NETWORK, steps });
  const train = (rows: Int32Array, round: number) => {
    const onStep = (step: number) =>
      problem.progress(0.5 + (0.5 * (round + step / steps)) / (folds.count + NETWORK.members));
    const seed = problem.seed + round;
    return trainDense(engine, layout, {
      features,
      targets,
      rows,
      steps,
      batchSize: NETWORK.batchSize,
      optimiser,
      seed,
      onStep,
    });
  };
  const heldOut = noPredictions(problem);
  for (let fold = 0; fold < folds.count; fold++) {
    const [unseen, seen] = [true, false].map((inFold) => rowsWhere(folds, (other) => (other === fold) === inFold));
    await predictInto(heldOut, engine, { layout, members: [await train(seen, fold)] }, features, unseen);
  }
  async function fit() {
    const members = [];
    for (let i = 0; i < NETWORK.members; i++) members.push(await train(range(features.rows), folds.count + i));
    return { layout, members };
  }
  return { name: `network on ${view.name}`, heldOut, fit };
}

/** Ridge fits, a forest, a small network and the plain mean, blended for each target by their held-out errors. */
export async function solveByValidation(problem: Problem): Promise<Solution> {
  const { features, targets } = problem;
  const ridges = ridgeCandidates(problem);
  const { view } = ridges[indexOfLeast(ridges.map(({ fits }) => sum(fits.map(({ error }) => error))))];
  const forest = forestCandidate(problem, view);
  const network = await networkCandidate(problem, view);
  const constant = { name: 'mean', heldOut: targets.map((values) => values.map(() => 0)) };
  const candidates: Candidate[] = [...ridges, forest, network, constant];
  const shares = targets.map((target, t) =>
    blendShares(candidates.map(({ heldOut }) => residuals(target, heldOut[t]))),
  );

  const mixes = shares.map((share, t): TargetMix => {
    const linear = new Float64Array(features.width + 1);
    ridges.forEach(({ fits }, i) => fits[t].weights.forEach((weight, j) => (linear[j] += share[i] * weight)));
    const [forestShare, networkShare] = [forest, network].map((candidate) => share[candidates.indexOf(candidate)]);
    return { linear, networkShare, forest: forestShare > 0 ? { share: forestShare, trees: forest.fit(t) } : undefined };
  });
  return {
    mix: {
      targets: mixes,
      network: mixes.some(({ networkShare }) => networkShare > 0) ? await network.fit() : undefined,
    },
    candidates: candidates.map(({ name, heldOut }, i) => ({ name, heldOut, shares: shares.map((share) => share[i]) })),
    validation: `${problem.folds.description}, each held out in turn`,
  };
}
