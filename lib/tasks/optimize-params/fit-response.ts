// Chooses a result's scale, blends its candidates, and judges the blend on held-out trials.
import { blendShares, mixOf } from '../../learners/blend';
import { deviation, sum } from '../../statistics';
import { clearlyBetter, meanOfSeen } from '../../validation/learnable';
import { conformalMargin, regressionScore, residuals, rootMeanSquare } from '../../validation/regression-metrics';
import { fitForest, fitNetwork, fitProcess, fitQuadratic } from './candidates';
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
function chooseScale(problem: Problem, seed: number): ScaledProblem {
  if (!problem.readings.every((own) => own.every((value) => value > 0))) return scaled(problem, false);
  function errorOn(tried: ScaledProblem): number {
    const { scale, target, means } = tried;
    if (means.length >= MANY_CASES)
      return rootMeanSquare(residuals(means, inOwnUnit(tried, fitForest(tried, seed).heldOut)));
    const unit = scale.spread * (scale.logarithmic ? Math.exp(scale.centre) : 1);
    return unit * rootMeanSquare(residuals(target, fitQuadratic(tried).heldOut));
  }
  const [plain, logarithmic] = [scaled(problem, false), scaled(problem, true)];
  return errorOn(logarithmic) < errorOn(plain) ? logarithmic : plain;
}

async function candidatesFor(problem: Problem, { method, seed }: OptimizeSettings) {
  if (method === 'paper') {
    const chosen = scaled(problem, false);
    return { chosen, candidates: [await fitNetwork(chosen, seed, true)] };
  }
  const chosen = chooseScale(problem, seed);
  const candidates = [
    fitQuadratic(chosen),
    await fitProcess(chosen),
    fitForest(chosen, seed),
    await fitNetwork(chosen, seed, false),
  ];
  return { chosen, candidates };
}

function isLearned({ target, folds }: ScaledProblem, heldOut: Float64Array, luck: number): boolean {
  const [errors, baseline] = [heldOut, meanOfSeen(target, folds)].map((guesses) => residuals(target, guesses));
  const gain = Math.max(LEAST_GAIN, luck / Math.sqrt(folds.independent));
  return rootMeanSquare(errors) < (1 - gain) * rootMeanSquare(baseline) || clearlyBetter(errors, baseline);
}

export async function fitResponse(problem: Problem, settings: OptimizeSettings) {
  const { name, readings, means, folds, space } = problem;
  const { chosen, candidates } = await candidatesFor(problem, settings);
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
    learnable: isLearned(chosen, heldOut, LUCK[settings.method]),
  };
  const figures = {
    learnable: response.learnable,
    ...scoreOf(heldOut),
    baseline: regressionScore(truths, perReading(meanOfSeen(means, folds))),
    logarithmic: scale.logarithmic,
    candidates: candidates.map(({ surface }, i) => ({ name: surface.name, share: shares[i], ...scoreOf(guesses[i]) })),
  };
  return { response, figures };
}
