import { LossCurve } from '../../learners/loss-curve';
import type { Report } from '../../results';
import { percent } from '../../words';
import { stage } from '../progress';
import type { Data, TrainingContext } from '../task';
import type { Part } from './attributes';
import { Beam } from './beam';
import { NO_CONSTRAINTS } from './constraints';
import { blindGuesses, examplesOf } from './figures';
import { fitLikeness } from './fit-likeness';
import { Habits } from './habits';
import type { PlanModel } from './model';
import { layoutOf } from './network-inputs';
import { stepsFor, trainNetworks } from './network-training';
import { Operations } from './operations';
import { listen } from './planner';
import { readParts } from './read-parts';
import { Rules } from './rules';
import { asGathered, type PlanSettings } from './settings';
import type { PlanState } from './state';
import { judge, splitParts, type Trial } from './validation';

/** Corrected routes add to the table that the active model learned from. */
async function readAll(data: Data, settings: PlanSettings, { store }: TrainingContext) {
  const active = data.gathered ? ((await store?.active()) as PlanModel | undefined) : undefined;
  const { parts, rows, ...read } = await readParts(
    data,
    data.gathered ? asGathered(settings) : settings,
    active?.state.attributes,
  );
  const earlier = active?.tableParts() ?? [];
  return {
    attributes: read.attributes,
    columns: active?.state.columns ?? read.columns,
    written: [...earlier, ...parts],
    fromTable: data.gathered ? earlier.length : parts.length,
    rows: { ...rows, read: rows.read + earlier.length, used: rows.used + earlier.length },
  };
}

function summaryOf({ score, candidates, learnable }: ReturnType<typeof judge>, { skipped }: Report['rows']): string {
  const blind = Math.max(
    ...candidates.filter(({ name }) => name === 'commonest' || name === 'central').map((each) => each.similarity),
  );
  const verdict = learnable
    ? `A draft has ${percent(score.similarity)} of its steps right, and ${percent(score.exact)} of drafts need no change. One route for all parts would have ${percent(blind)} right.`
    : `Nothing was learned: a draft has ${percent(score.similarity)} of its steps right, which does not clearly beat the ${percent(blind)} of one route for all parts.`;
  return verdict + skipped.map(({ reason }) => ` ${reason}.`).join('');
}

export async function trainPlanner(
  data: Data,
  settings: PlanSettings,
  context: TrainingContext,
): Promise<{ state: PlanState; report: Report }> {
  const { attributes, columns, written, fromTable, rows } = await readAll(data, settings, context);
  const operations = Operations.of(written.map((part) => part.operations));
  const parts = written.map(({ id, cells, operations: names }): Part => ({
    id,
    cells,
    route: operations.encode(names),
  }));
  const { folds, description } = splitParts(
    parts,
    written.map(({ group }) => group),
    settings.seed,
  );
  const isPaper = settings.method === 'paper';
  const layout = layoutOf(attributes, parts, operations.names.length + 1, isPaper);
  const engine = context.engine();

  const steps = stepsFor(parts, settings.epochs);
  const curve = LossCurve.over(steps);
  const progress = stage(context.progress, 0, 0.9);
  const onStep = (fit: number, step: number, loss: number) => {
    if (fit === folds.length) curve.add(step, loss);
    progress((fit + step / steps) / (folds.length + 1));
  };
  const sets = [...folds.map(({ seen }) => seen), parts];
  const networks = await trainNetworks({ layout, engine, steps, seed: settings.seed, onStep }, sets);

  const trials: Trial[] = [];
  for (const [fold, { seen, heldOut }] of folds.entries()) {
    const routes = seen.map(({ route }) => route);
    const rules = new Rules(NO_CONSTRAINTS, operations, new Habits(routes));
    const { likeness, index } = await fitLikeness(attributes, seen);
    const sources = { beam: new Beam(layout, networks[fold], engine), index, likeness };
    const blind = blindGuesses(routes);
    for (const part of heldOut) trials.push({ part, voices: await listen(sources, part.cells, rules), ...blind });
    await sources.beam.dispose();
    context.progress(0.9 + (0.09 * (fold + 1)) / folds.length);
  }
  const judged = judge(trials, isPaper);
  const { shares, confidence } = judged;
  const { likeness } = await fitLikeness(attributes, parts);
  const report = {
    summary: summaryOf(judged, rows),
    method: settings.method,
    engine: engine.name,
    learnable: judged.learnable,
    rows,
    validation: description,
    parts: parts.length,
    operations: operations.names,
    attributes: attributes.map(({ name, isNumber }) => ({ name, type: isNumber ? 'number' : 'text' })),
    ...judged.score,
    candidates: judged.candidates,
    networkShare: shares,
    losses: curve.points,
    examples: examplesOf(
      trials.map(({ part }) => part),
      judged.proposed,
      operations,
    ),
  };
  const weights = networks[folds.length];
  const state = {
    attributes,
    columns,
    operations: operations.names,
    parts,
    fromTable,
    likeness,
    layout,
    weights,
    shares,
    confidence,
  };
  return { state, report };
}
