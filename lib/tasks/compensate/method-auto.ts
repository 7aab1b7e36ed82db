import { blendShares, mixOf } from '../../learners/blend';
import type { DenseEnsemble } from '../../learners/dense-network';
import { rowOf } from '../../learners/features';
import { FOREST_BINS, growForest, predictForest } from '../../learners/forest';
import { binFeatures, type Forest } from '../../learners/trees';
import { seededRandom } from '../../random';
import { clamp, range } from '../../statistics';
import { rowsIn } from '../../validation/folds';
import { clearlyBetter, meanOfSeen } from '../../validation/learnable';
import { residuals } from '../../validation/regression-metrics';
import type { View } from './feature-layout';
import { blendRidges } from './ridge-blend';
import { denseNetworks, type TargetMix } from './predictor';
import { noPredictions, predictInto, type Candidate, type Problem, type Solution } from './problem';

const FOREST = { rowsPerTree: 2000, leastLeaf: 3 };
const TRIAL_TREES = 16;
const FINAL_TREES = 96;
const NETWORK = { hidden: [64, 64], batchSize: 64, rate: 0.005, weightDecay: 0.1, members: 3 };

function forestCandidate(problem: Problem, view: View): Candidate & { fit(target: number): Forest } {
  const { features, targets, folds } = problem;
  const binned = binFeatures(features, view.columns, FOREST_BINS);
  const random = seededRandom(problem.seed);
  const grow = (t: number, rows: Int32Array, trees: number) => {
    const known = rows.filter((row) => !Number.isNaN(targets[t][row]));
    return known.length > 0 ? growForest(binned, targets[t], known, { ...FOREST, trees }, random) : undefined;
  };
  const heldOut = noPredictions(problem);
  for (const [fold, others] of folds.learnsFrom.entries()) {
    problem.progress(0.3 + (0.2 * fold) / folds.learnsFrom.length);
    const [unseen, seen] = [rowsIn(folds, [fold]), rowsIn(folds, others)];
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
  const { trainDense, adam, STEPS_PER_RUN } = denseNetworks();
  const engine = problem.engine();
  const layout = { columns: view.columns, hidden: NETWORK.hidden, outputs: targets.length, shortcut: true };
  // About a hundred passes over a small log, and a fixed budget for a large one.
  const steps = clamp(Math.round((100 * features.rows) / NETWORK.batchSize / STEPS_PER_RUN) * STEPS_PER_RUN, 200, 2000);
  const optimiser = adam({ ...NETWORK, steps });
  const trials = folds.learnsFrom.length;
  const train = (rowSets: Int32Array[], firstRound: number) => {
    const fits = rowSets.map((rows, i) => ({
      rows,
      seed: problem.seed + firstRound + i,
      onStep: (step: number) =>
        problem.progress(0.5 + (0.5 * (firstRound + i + step / steps)) / (trials + NETWORK.members)),
    }));
    return trainDense(engine, layout, { features, targets, steps, batchSize: NETWORK.batchSize, optimiser }, fits);
  };
  const heldOut = noPredictions(problem);
  const seen = folds.learnsFrom.map((others) => rowsIn(folds, others));
  for (const [fold, weights] of (await train(seen, 0)).entries()) {
    await predictInto(heldOut, engine, { layout, members: [weights] }, features, rowsIn(folds, [fold]));
  }
  const everyRow = Array.from({ length: NETWORK.members }, () => range(features.rows));
  const fit = async () => ({ layout, members: await train(everyRow, trials) });
  return { name: `network on ${view.name}`, heldOut, fit };
}

/** The ridge blend, a forest, a small network and the plain mean, mixed for each target by their held-out errors. */
export async function solveByValidation(problem: Problem): Promise<Solution> {
  const { targets, folds } = problem;
  const ridges = blendRidges(problem);
  const constant = { name: 'mean', heldOut: targets.map((values) => meanOfSeen(values, folds)) };
  const forest = forestCandidate(problem, ridges.view);
  const network = await networkCandidate(problem, ridges.view);
  const others = [constant, forest, network];
  const shares = targets.map((target, t) => {
    const errors = [ridges, ...others].map(({ heldOut }) => residuals(target, heldOut[t]));
    const blended = blendShares(errors);
    // A drifting machine soon leaves the states seen, where only a linear model carries on sensibly. With so few
    // independent trials, the others must win clearly.
    return !folds.drifting || clearlyBetter(mixOf(errors, blended), errors[0]) ? blended : [1, 0, 0, 0];
  });

  const mixes = shares.map(([ridgeShare, , forestShare, networkShare], t): TargetMix => ({
    linear: ridges.weights[t].map((weight) => ridgeShare * weight),
    forest: forestShare > 0 ? { share: forestShare, trees: forest.fit(t) } : undefined,
    networkShare,
  }));
  return {
    mix: {
      targets: mixes,
      network: mixes.some(({ networkShare }) => networkShare > 0) ? await network.fit() : undefined,
    },
    candidates: [
      ...ridges.variants.map((variant) => ({
        ...variant,
        shares: variant.shares.map((share, t) => share * shares[t][0]),
      })),
      ...others.map(({ name, heldOut }, i) => ({ name, heldOut, shares: shares.map((share) => share[i + 1]) })),
    ],
    validation: folds.description,
  };
}
