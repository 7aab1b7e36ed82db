// Chooses a result's scale, blends its candidates, and judges the blend on held-out trials.
import { blendShares, mixOf } from '../../learners/blend';
import { deviation, sum } from '../../statistics';
import { clearlyBetter, meanOfSeen } from '../../validation/learnable';
import {
  conformalMargin,
  plottedPairs,
  regressionScore,
  residuals,
  rootMeanSquare,
} from '../../validation/regression-metrics';
import { challenge, crossValidate, fitProcess, fitQuadratic, forestFitter, networkFitter } from './candidates';
import { fromScale, scaled, toScale, type Problem, type ScaledProblem } from './problem';
import { COVERAGE, type Response } from './response';
import type { OptimizeSettings } from './settings';

/** Among n units of pure noise, luck lowers the held-out error by up to this over √n. Choosing a blend takes more luck. */
const LUCK = { auto: 1.3, paper: 0.8 };
const MANY_CASES = 500;
const LEAST_GAIN = 0.05;

/** What has to be added to scaled values, for them to have the result's mean. */
const liftOf = ({ scale, means }: ScaledProblem, values: Float64Array): number =>
  scale.logarithmic ? Math.log(sum(means) / sum(values.map((value) => fromScale(scale, value)))) / scale.spread : 0;

function inOwnUnit(problem: ScaledProblem, values: Float64Array): Float64Array {
  const lift = liftOf(problem, values);
  return values.map((value) => fromScale(problem.scale, value + lift));
}

/**
 * Roughness, wear and energy often scatter in proportion to their size, and then their logarithm is easier to learn.
 * Few cases choose by likelihood. Many can show the error in the result's own unit, which a logarithm may bias.
 */
async function chooseScale(problem: Problem, seed: number) {
  const mayBeLogarithmic = problem.readings.every((own) => own.every((value) => value > 0));
  async function attempt(logarithmic: boolean) {
    const chosen = scaled(problem, logarithmic);
    const { scale, target, means } = chosen;
    const quadratic = fitQuadratic(chosen);
    const forest = means.length >= MANY_CASES ? await crossValidate(chosen, forestFitter(chosen, seed)) : undefined;
    const unit = scale.spread * (logarithmic ? Math.exp(scale.centre) : 1);
    const error = forest
      ? rootMeanSquare(residuals(means, inOwnUnit(chosen, forest.heldOut)))
      : unit * rootMeanSquare(residuals(target, quadratic.heldOut));
    return { chosen, quadratic, forest, error };
  }
  const plain = await attempt(false);
  const logarithmic = mayBeLogarithmic ? await attempt(true) : plain;
  return logarithmic.error < plain.error ? logarithmic : plain;
}

async function candidatesFor(problem: Problem, { method, seed }: OptimizeSettings) {
  if (method === 'paper') {
    const chosen = scaled(problem, false);
    return { chosen, candidates: [await crossValidate(chosen, networkFitter(chosen, seed, true))], abandoned: [] };
  }
  const { chosen, quadratic, forest } = await chooseScale(problem, seed);
  const smooth = [quadratic, await fitProcess(chosen)];
  const others = Object.entries({
    forest: forest ?? (await challenge(chosen, forestFitter(chosen, seed), smooth)),
    network: await challenge(chosen, networkFitter(chosen, seed, false), smooth),
  });
  return {
    chosen,
    candidates: [...smooth, ...others.flatMap(([, candidate]) => candidate ?? [])],
    abandoned: others.flatMap(([name, candidate]) => (candidate ? [] : name)),
  };
}

function isLearned({ target, folds }: ScaledProblem, heldOut: Float64Array, luck: number): boolean {
  const [errors, baseline] = [heldOut, meanOfSeen(target, folds)].map((guesses) => residuals(target, guesses));
  const gain = Math.max(LEAST_GAIN, luck / Math.sqrt(folds.independent));
  return rootMeanSquare(errors) < (1 - gain) * rootMeanSquare(baseline) || clearlyBetter(errors, baseline);
}

export async function fitResponse(problem: Problem, settings: OptimizeSettings) {
  const { name, readings, means, folds, space } = problem;
  const { chosen, candidates, abandoned } = await candidatesFor(problem, settings);
  const { scale, target } = chosen;
  const guesses = candidates.map(({ heldOut }) => heldOut);
  const shares = blendShares(guesses.map((own) => residuals(target, own)));
  const heldOut = mixOf(guesses, shares);

  const perReading = (values: Float64Array) =>
    new Float64Array(readings.flatMap((own, row) => own.map(() => values[row])));
  const truths = new Float64Array(readings.flat());
  const scoreOf = (own: Float64Array) => regressionScore(truths, perReading(inOwnUnit(chosen, own)));
  const errors = residuals(
    truths.map((value) => toScale(scale, value)),
    perReading(heldOut),
  );
  // The blend, the penalties and the kernel were all chosen on these same errors.
  const allowance = Math.sqrt(1 + (space.factors.length + candidates.length) / means.length);
  const margin = allowance * conformalMargin(errors, COVERAGE.share, folds.independent);

  const { surface, heldOut: byProcess = heldOut } = candidates.find((each) => 'process' in each.surface) ?? {};
  const errorOf = (own: Float64Array) => rootMeanSquare(residuals(target, own));

  const response: Response = {
    name,
    scale,
    blend: candidates.flatMap(({ surface }, i) => (shares[i] > 0 ? { share: shares[i], surface } : [])),
    lift: liftOf(chosen, heldOut),
    doubt: Math.max(margin / COVERAGE.deviations, 1e-6),
    process: surface && 'process' in surface ? surface.process : undefined,
    sharpness: Math.min(1, errorOf(heldOut) / errorOf(byProcess) || 1),
    spread: deviation(means),
    neverNegative: settings.method === 'auto' && truths.every((value) => value >= 0),
    learnable: isLearned(chosen, heldOut, LUCK[settings.method]),
  };
  const figures = {
    learnable: response.learnable,
    ...scoreOf(heldOut),
    baseline: regressionScore(truths, perReading(meanOfSeen(means, folds))),
    logarithmic: scale.logarithmic,
    candidates: candidates.map(({ surface }, i) => ({ name: surface.name, share: shares[i], ...scoreOf(guesses[i]) })),
    abandoned,
  };
  return { response, figures, pairs: plottedPairs(truths, perReading(inOwnUnit(chosen, heldOut))) };
}
