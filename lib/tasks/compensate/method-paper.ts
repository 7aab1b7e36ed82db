import { LossCurve } from '../../learners/loss-curve';
import { clamp, range } from '../../statistics';
import { rowsIn } from '../../validation/folds';
import { denseNetworks } from './predictor';
import { noPredictions, predictInto, type Problem, type Solution } from './problem';
import type { CompensateSettings } from './settings';

const HIDDEN = [512, 512, 512];
const MOMENTUM = 0.9;
const CLIP = 0.5;
/** The paper does not give its epochs. This many steps suit both small and large logs. */
const USUAL_STEPS = 3000;

/** The published network, trained once to be judged on the last rows, and then again on all of them. */
export async function solveByPaper(problem: Problem, options: CompensateSettings['paper']): Promise<Solution> {
  const { features, targets, folds, seed } = problem;
  const { trainDense, nesterov } = denseNetworks();
  const { batchSize, learningRate: rate } = options;
  const engine = problem.engine();
  const layout = { columns: problem.views[0].columns, hidden: HIDDEN, outputs: targets.length, shortcut: false };
  const epochs = options.epochs ?? clamp(Math.round((USUAL_STEPS * batchSize) / features.rows), 5, 100);
  const optimiser = nesterov({ rate, momentum: MOMENTUM, clip: CLIP, decay: rate / epochs });

  async function fit(rows: Int32Array, round: number) {
    const steps = epochs * Math.ceil(rows.length / batchSize);
    const curve = LossCurve.over(steps);
    const onStep = (step: number, loss: number) => {
      curve.add(step, loss);
      problem.progress((round + step / steps) / 2);
    };
    const training = { features, targets, steps, batchSize, optimiser };
    return {
      network: { layout, members: await trainDense(engine, layout, training, [{ rows, seed, onStep }]) },
      curve,
    };
  }

  const blocks = [...folds.learnsFrom.keys()];
  const firstHeldOut = Math.floor(0.7 * blocks.length);
  const lastRows = rowsIn(folds, blocks.slice(firstHeldOut));
  const trial = await fit(rowsIn(folds, blocks.slice(0, firstHeldOut)), 0);
  const heldOut = noPredictions(problem);
  await predictInto(heldOut, engine, trial.network, features, lastRows);
  const { network, curve } = await fit(range(features.rows), 1);
  return {
    mix: { network, targets: targets.map(() => ({ networkShare: 1 })) },
    candidates: [{ name: "the paper's network", heldOut, shares: targets.map(() => 1) }],
    validation: `the last ${lastRows.length} of ${features.rows} rows were held out, with no group divided`,
    learningCurve: curve.points,
  };
}
