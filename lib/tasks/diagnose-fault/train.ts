import { rowOf } from '../../learners/features';
import type { Report } from '../../results';
import { profile } from '../../signals/profile';
import { channelsOf, spreadOf } from '../../signals/signal';
import { indexOfMost, mean } from '../../statistics';
import { listNames, percent } from '../../words';
import { stage } from '../progress';
import type { Data, TrainingContext } from '../task';
import { checkHealthy, isHealthy } from './classes';
import { limitOf, rememberClasses, type ClassMemory } from './familiarity';
import { beatsChance, outputsOf, outputsSummary, scoreOf, scoreSummary } from './figures';
import { splitWindows, type Split } from './folds';
import { describeAll } from './lesson';
import { prepare, type Prepared } from './prepare';
import type { DiagnoseSettings } from './settings';
import type { DiagnoseState } from './state';
import { teachStack, type TaughtStack } from './teach-stack';
import { noHealthyClass, verdictOf, type Judging } from './verdict';
import { samplesIn } from './windows';

/** To learn from one class, counted back to back. */
const LEAST_HEALTHY_WINDOWS = 20;
/** Fewer can fall into their classes by luck alone. */
const FEW_RUNS = 8;

function quietestOf({ signals, shape }: Prepared): Float64Array {
  const quietest = new Float64Array(shape.channels).fill(Infinity);
  for (let row = 0; row < signals.rows; row++) {
    channelsOf(rowOf(signals, row), shape).forEach((series, channel) => {
      quietest[channel] = Math.min(quietest[channel], spreadOf(series).deviation);
    });
  }
  return quietest;
}

function healthyOnlyFigures({ windows, shape, classes }: Prepared, memory: ClassMemory, falseAlarmRate: number) {
  const count = Math.floor(samplesIn(windows, shape.length) / shape.length);
  const limit = limitOf(memory, falseAlarmRate);
  const healthyStopped = mean(memory.distances.map((distance) => Number(distance > limit)));
  const learnable = count >= LEAST_HEALTHY_WINDOWS;
  const verdict = learnable
    ? `All the data counts as '${classes[0]}', so it learned to flag departures from that. It flags ${percent(healthyStopped)} of held-out healthy windows.`
    : `Nothing was learned: one class needs ${LEAST_HEALTHY_WINDOWS} windows back to back, and there are ${count}.`;
  return { learnable, verdict, healthyStopped, faultsPassed: null };
}

function stackFigures(
  { windows, labels, classes, shape }: Prepared,
  taught: TaughtStack,
  split: Split,
  judging: Judging,
) {
  const verdicts = taught.heldOut.map((balanced) => verdictOf(taught.stack, balanced, judging));
  const stack = scoreOf(
    windows,
    verdicts.map(({ best }) => classes[best]),
  );
  const outputs = outputsOf(
    verdicts.map(({ reasons }, row) => ({ healthy: judging.healthy[labels[row]], passes: reasons.length === 0 })),
  );
  const isClear = (answers: string[]) => beatsChance(windows, answers, shape.length, split.splitByTime);
  // The paper's free regression can turn members that are wrong on every held-out run into a stack that seems right.
  const isFounded = taught.stack.takesLogs || taught.answers.some(isClear);
  const learnable = isFounded && isClear(taught.heldOut.map((balanced) => classes[indexOfMost(balanced)]));
  const score = scoreSummary(stack, windows.length);
  const routing = judging.healthy.includes(true) ? outputsSummary(outputs) : [noHealthyClass(classes)];
  const verdict = learnable
    ? [score, ...routing].join(' ')
    : `Nothing was learned: on data that it had not seen, it does not clearly beat guessing. ${score}`;
  return { learnable, verdict, ...outputs, stack, members: taught.reports, ...taught.figures };
}

function caveats({ tooRare, windows, classes }: Prepared, { splitByTime }: Split): string[] {
  const runs = Map.groupBy(windows, ({ run }) => run).size;
  return [
    splitByTime.length === 0 &&
      classes.length > 1 &&
      runs < FEW_RUNS &&
      `With only ${runs} recordings, it may have learned the recordings and not the faults.`,
    splitByTime.length > 0 &&
      `The score is optimistic: one recording holds nearly all of ${listNames(splitByTime)}, and had to be split by time.`,
    tooRare.length > 0 && `There is too little of ${listNames(tooRare)}, which it cannot name.`,
  ].filter((caveat) => caveat !== false);
}

export async function trainDiagnosis(
  data: Data,
  settings: DiagnoseSettings,
  { engine, progress }: TrainingContext,
): Promise<{ state: DiagnoseState; report: Report }> {
  const prepared = await prepare(data, settings);
  const { inputs, shape, stride, clock, roles, windows, signals, labels, classes } = prepared;
  checkHealthy(classes, settings.healthy);
  const split = splitWindows(windows, shape.length, prepared.hasRuns);
  const { folds } = split;
  progress(0.05);
  const memories = rememberClasses(describeAll(signals, profile(shape)), labels, classes.length, folds);
  const lesson = { shape, signals, labels, classCount: classes.length, folds, settings, engine };
  const taught =
    classes.length > 1 ? await teachStack({ ...lesson, progress: stage(progress, 0.1, 1) }, prepared) : undefined;

  const healthy = classes.map((name) => isHealthy(name, settings.healthy));
  const { verdict, ...figures } = taught
    ? stackFigures(prepared, taught, split, { classes, healthy, minConfidence: settings.minConfidence })
    : healthyOnlyFigures(prepared, memories[0], settings.falseAlarmRate);
  const sampleRate = settings.sampleRate ?? (clock?.dates ? 1000 / clock.step : undefined);
  const windowing = { window: shape.length, stride, sampleRate };
  const chosen = settings.window ? [] : [`A window is ${shape.length > 1 ? `${shape.length} samples` : 'one row'}.`];
  const report = {
    summary: [verdict, ...caveats(prepared, split), ...chosen].join(' '),
    method: settings.method,
    engine: taught ? engine().name : 'none',
    rows: prepared.rows,
    validation: split.description,
    optimistic: split.splitByTime.length > 0,
    inputs: inputs.map(({ name }) => name),
    ...windowing,
    classes: classes.map((label, i) => ({ label, healthy: healthy[i], windows: prepared.classCounts[i] })),
    ...figures,
  };
  const state = {
    inputs,
    ...windowing,
    clock,
    label: roles.label,
    group: roles.group,
    classes,
    healthy: settings.healthy,
    members: taught?.members ?? [],
    stack: taught?.stack,
    memories,
    quietest: quietestOf(prepared),
  };
  return { state, report };
}
