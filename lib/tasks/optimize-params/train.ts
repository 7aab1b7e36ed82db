import { range } from '../../statistics';
import { readTable } from '../../table/read-table';
import { rounded, type Row } from '../../values';
import { listNames } from '../../words';
import { isCategory } from '../input-columns';
import type { Data, Trained, TrainingContext } from '../task';
import { contourOf } from './contours';
import { fitResponse } from './fit-response';
import type { OptimizeModel } from './model';
import { problemOf } from './problem';
import { regionOf } from './region';
import { naturalCuts, ruleSetOf, wordRule } from './rules';
import type { OptimizeSettings } from './settings';
import { Space } from './space';
import type { OptimizeState } from './state';
import { readTrials, trialCount, valuesOf } from './trials';

type Fitted = Awaited<ReturnType<typeof fitResponse>>;

function summaryOf(fitted: Fitted[]): string {
  const errors = fitted.flatMap(({ response: { name, learnable }, figures: { rmse, baseline } }) =>
    learnable ? `${rounded(rmse, 3)} for '${name}' (guessing the mean: ${rounded(baseline.rmse, 3)})` : [],
  );
  const unlearned = fitted.flatMap(({ response: { name, learnable } }) => (learnable ? [] : name));
  return [
    errors.length > 0 && `Typical error ${errors.join(', ')}.`,
    unlearned.length > 0 &&
      `Nothing was learned of ${listNames(unlearned)}: on held-out trials it does not clearly beat guessing the mean. The command suggest proposes more trials.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export async function trainOptimizer(
  data: Data,
  given: OptimizeSettings,
  { progress, store }: TrainingContext,
): Promise<Trained<OptimizeState>> {
  // The results of further trials add to the table that the active model learned from.
  const active = data.gathered ? ((await store?.active()) as OptimizeModel | undefined) : undefined;
  const earlier = active?.tableRows() ?? [];
  const settings = active?.withOwnColumns(given) ?? given;
  const table = await readTable(active ? [...earlier, ...(data.source as Row[])] : data.source, settings.table);
  const { trials, kept, rows } = readTrials(table, settings);
  const { factors, results } = trials;
  const space = new Space(factors);
  const problems = results.map((result) => problemOf(trials, result, space));
  const fitted: Fitted[] = [];
  for (const problem of problems) {
    progress(fitted.length / problems.length);
    fitted.push(await fitResponse(problem, settings));
  }
  const cutsFor = (name: string, values: Float64Array) => settings.cuts.get(name) ?? naturalCuts(values);
  const cuts = factors.map((factor, i) => (isCategory(factor) ? [] : cutsFor(factor.name, trials.settings[i])));
  const ruleSets = results.map(({ name, values }) =>
    ruleSetOf(factors, trials.settings, cuts, values, cutsFor(name, values)),
  );
  const points = Array.from(range(trialCount(trials)), (row) => space.pointOf(valuesOf(trials, row)));
  const state = {
    method: settings.method,
    trials,
    fromTable: data.gathered ? kept.filter((row) => row < earlier.length).length : kept.length,
    region: regionOf(points, factors.length),
    responses: fitted.map(({ response }) => response),
    ruleSets,
  };
  const targets = results.map(({ name }, t) => ({
    name,
    ...fitted[t].figures,
    gains: factors
      .map((factor, i) => ({ setting: factor.name, gain: ruleSets[t].gains[i] }))
      .sort((a, b) => b.gain - a.gain),
    rules: ruleSets[t].rules.map((rule) => wordRule(ruleSets[t], rule, factors, name)),
  }));
  const report = {
    summary: summaryOf(fitted),
    method: settings.method,
    engine: 'none',
    learnable: fitted.some(({ response }) => response.learnable),
    rows,
    validation: problems[0].folds.description,
    settings: factors,
    targets,
  };
  const plots = fitted.map(({ response, pairs }) => ({ pairs, contour: contourOf(response, space, trials) }));
  return { state, report, plots };
}
