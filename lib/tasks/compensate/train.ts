import { mixOf } from '../../learners/blend';
import { mean, pick } from '../../statistics';
import { contiguousFolds, drifts, type Folds } from '../../validation/folds';
import {
  conformalMargin,
  plottedPairs,
  regressionScore,
  residuals,
  rootMeanSquare,
} from '../../validation/regression-metrics';
import { isLearned, meanOfSeen } from '../../validation/learnable';
import type { Data, Trained, TrainingContext } from '../task';
import { refuseUnaccountedOffsets } from './applied-offsets';
import { readLog } from './log';
import { solveByValidation } from './method-auto';
import { solveByPaper } from './method-paper';
import { typicalError } from './model';
import { Predictor, TABLE_BATCH } from './predictor';
import { prepare, spreadOf, type Prepared } from './prepare';
import type { Solution } from './problem';
import { limitsInForce, proposeLimits } from './proposed-limits';
import type { CompensateSettings } from './settings';
import { COVERAGE, type CompensateState, type TargetState } from './state';

/** Groups renumbered over the rows in use, so that no fold is left empty. */
function groupsOf({ timeline: { groups }, rows }: Prepared): Int32Array | undefined {
  if (!groups) return undefined;
  const numbers = new Map([...new Set(pick(groups, rows))].map((group, number) => [group, number]));
  return rows.map((row) => numbers.get(groups[row]) ?? 0);
}

/** How predictions over the training log begin and change, run by run. */
function behaviour(
  fitted: Float64Array,
  { timeline, rows }: Prepared,
): Pick<TargetState, 'atRunStart' | 'proposedLimits'> {
  const runOf = new Int32Array(timeline.times.length);
  timeline.runs.forEach((run, number) => run.forEach((row) => (runOf[row] = number)));
  const opensRun = (i: number) => i === 0 || runOf[rows[i]] !== runOf[rows[i - 1]];
  const starts = fitted.filter((_, i) => opensRun(i)).sort();
  const changes = fitted.map((value, i) => Math.abs(value - fitted[i - 1])).filter((_, i) => !opensRun(i));
  return { atRunStart: [starts[0], starts[starts.length - 1]], proposedLimits: proposeLimits(fitted, changes) };
}

function assess(
  truth: Float64Array,
  t: number,
  { candidates }: Solution,
  folds: Folds,
  toUnits: (value: number) => number,
) {
  const blend = mixOf(
    candidates.map(({ heldOut }) => heldOut[t]),
    candidates.map(({ shares }) => shares[t]),
  ).map(toUnits);
  const heldOutTruth = truth.map((value, row) => (Number.isNaN(candidates[0].heldOut[t][row]) ? NaN : value));
  const average = meanOfSeen(truth, folds);
  const errors = residuals(heldOutTruth, blend);
  return {
    learnable: isLearned(truth, errors, folds),
    // With nothing held out, the spread of the target itself is all that is known.
    margin:
      conformalMargin(errors, COVERAGE, folds.independent) ??
      conformalMargin(residuals(truth, average), COVERAGE, folds.independent),
    ...regressionScore(heldOutTruth, blend),
    baseline: regressionScore(heldOutTruth, average),
    pairs: plottedPairs(heldOutTruth, blend),
    uncompensatedRms: rootMeanSquare(heldOutTruth),
    candidates: candidates.map(({ name, heldOut, shares }) => ({
      name,
      share: shares[t],
      ...regressionScore(heldOutTruth, heldOut[t].map(toUnits)),
    })),
  };
}

function summarise(targets: (Omit<ReturnType<typeof assess>, 'pairs'> & { name: string })[]): string {
  if (!targets.some(({ learnable }) => learnable)) {
    return 'Nothing was learned: on held-out rows the model does not clearly beat guessing the mean. No offset will be sent.';
  }
  const parts = targets.map(({ name, learnable, rmse, uncompensatedRms }) =>
    learnable ? typicalError(name, rmse, uncompensatedRms) : `${name} not learned, so its offset stays`,
  );
  return `Typical error on held-out rows: ${parts.join('; ')}.`;
}

export async function trainCompensation(
  data: Data,
  settings: CompensateSettings,
  context: TrainingContext,
): Promise<Trained<CompensateState>> {
  const table = await readLog(data, settings, settings.targets);
  const prepared = prepare(table, settings);
  const { features, truths, reading, layout } = prepared;
  const scales = truths.map((values) => ({ mean: mean(values), spread: spreadOf(values) || 1 }));
  const problem = {
    features,
    spreads: reading.scaling.scale,
    views: layout.views(),
    targets: truths.map((values, t) => values.map((value) => (value - scales[t].mean) / scales[t].spread)),
    folds: contiguousFolds(features.rows, groupsOf(prepared), truths.some(drifts)),
    seed: settings.seed,
    engine: context.engine,
    progress: (done: number) => context.progress(done),
  };
  await refuseUnaccountedOffsets(table, settings, context);
  const solution = await (settings.method === 'paper'
    ? solveByPaper(problem, settings.paper)
    : solveByValidation(problem));

  const predictor = await Predictor.open(solution.mix, context.engine, TABLE_BATCH);
  const fitted = await predictor.predict(features).finally(() => predictor.dispose());
  const targets = settings.targets.map((name, t) => {
    const toUnits = (value: number) => scales[t].mean + value * scales[t].spread;
    const { atRunStart, proposedLimits } = behaviour(Float64Array.from(fitted[t], toUnits), prepared);
    const { pairs, ...figures } = { name, ...assess(truths[t], t, solution, problem.folds, toUnits), proposedLimits };
    return {
      figures,
      pairs,
      state: { name, ...scales[t], margin: figures.margin, learnable: figures.learnable, atRunStart, proposedLimits },
    };
  });
  const figures = targets.map((target) => target.figures);
  const report = {
    summary: summarise(figures),
    method: settings.method,
    chosen: solution.candidates.filter(({ shares }) => shares.some((share) => share > 0)).map(({ name }) => name),
    engine: context.engine().name,
    learnable: figures.some(({ learnable }) => learnable),
    rows: prepared.rowCounts,
    repairs: prepared.repairs,
    inputs: [...reading.inputs.numbers, ...reading.inputs.categories].map(({ name }) => name),
    runs: prepared.timeline.runs.length,
    history: reading.history,
    validation: solution.validation,
    coverage: COVERAGE,
    targets: figures,
    learningCurve: solution.learningCurve,
  };
  return {
    state: { ...reading, targets: targets.map(({ state }) => state), mix: solution.mix },
    report,
    plots: {
      pairs: targets.map(({ pairs }) => pairs),
      limits: targets.map(({ state }) => limitsInForce(settings.ruleFor(state.name), state.proposedLimits)),
    },
  };
}
