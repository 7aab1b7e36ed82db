import type { EngineSource } from '../../engine/engine';
import type { Prediction, Reason, Report } from '../../results';
import { profile, traitsOf } from '../../signals/profile';
import { channelsOf, spreadOf, type Describe, type Shape } from '../../signals/signal';
import { indexOfMost } from '../../statistics';
import { isCategory } from '../input-columns';
import { rowCounts, unlearnedReasons } from '../reports';
import type { Data, Model } from '../task';
import { inputsByChannel, shapeOf, writeWindow, type Input, type Series } from './channels';
import { checkHealthy, classKey, isHealthy } from './classes';
import { Explainer, weightsAgainst, weightsOfDepartures } from './evidence';
import { departuresOf, distanceOf, limitOf } from './familiarity';
import { outputsOf, outputsSummary, scoreOf, scoreSummary } from './figures';
import type { Voice } from './lesson';
import { loadMember } from './members';
import { usableWindows } from './prepare';
import { readRecordings } from './recordings';
import type { DiagnoseSettings } from './settings';
import { balancedLogits } from './stack';
import type { DiagnoseState } from './state';
import { diagnosisOf, verdictOf, type Diagnosis } from './verdict';
import { Watch } from './watch';

/** `members` holds the class that each member of the stack would name alone. */
type Answer = Prediction & { value: Diagnosis; details: { members: Record<string, string> } };
type Judge = (series: Series[], start: number) => Promise<Answer>;

/** A channel is dead if it moves less than this share of the least that it did in training. */
const DEAD_SHARE = 0.05;

export class DiagnosisModel implements Model<DiagnoseSettings> {
  private readonly profileOf: Describe;
  private readonly channels: Input[];
  private readonly explainer: Explainer;
  private readonly judges = new WeakMap<DiagnoseSettings, Judge>();

  private constructor(
    readonly state: DiagnoseState,
    private readonly report: Report,
    private readonly shape: Shape,
    private readonly voices: Voice[],
  ) {
    this.profileOf = profile(shape);
    this.channels = inputsByChannel(state.inputs);
    this.explainer = new Explainer(
      traitsOf(shape),
      this.channels.map(({ name }) => name),
    );
  }

  static async load(state: DiagnoseState, report: Report, engine: EngineSource): Promise<DiagnosisModel> {
    const shape = shapeOf(state.inputs, state.window);
    const voices = await Promise.all(
      state.members.map((member) => loadMember(member, shape, state.classes.length, engine)),
    );
    return new DiagnosisModel(state, report, shape, voices);
  }

  private deadSensors(signal: Float32Array): Reason[] {
    return channelsOf(signal, this.shape).flatMap((series, i) => {
      const input = this.channels[i];
      if (isCategory(input) || spreadOf(series).deviation >= DEAD_SHARE * this.state.quietest[i]) return [];
      const message = `'${input.name}' is flat, as it never was in training. Check its sensor and cable.`;
      return { code: 'dead-sensor', message };
    });
  }

  private healthyNames = ({ healthy }: DiagnoseSettings) => (healthy.length > 0 ? healthy : this.state.healthy);

  private newJudge(settings: DiagnoseSettings): Judge {
    const { inputs, window, classes, members, stack, memories } = this.state;
    checkHealthy(classes, this.healthyNames(settings));
    const healthy = classes.map((name) => isHealthy(name, this.healthyNames(settings)));
    const judging = { classes, healthy, minConfidence: settings.minConfidence };
    const limits = memories.map((memory) => limitOf(memory, settings.falseAlarmRate));
    const sampleRate = settings.sampleRate ?? this.state.sampleRate;

    return async (series, start) => {
      const signal = new Float32Array(this.shape.channels * window);
      const inputDoubts = writeWindow(inputs, series, start, window, signal);
      const logits = await Promise.all(this.voices.map(async (voice) => voice.logits(signal)));
      const verdict = verdictOf(stack, stack ? balancedLogits(stack, logits) : [0], judging);
      const { best, probabilities } = verdict;
      const traits = this.profileOf(signal);
      const departures = departuresOf(memories[best], traits);
      const departure = distanceOf(departures) / limits[best];
      // A fault is told from the likeliest healthy class, and a healthy machine from the likeliest fault.
      const rival = indexOfMost(
        probabilities.map((chance, i) => (i === best ? -1 : chance + Number(healthy[i] !== healthy[best]))),
      );
      const weights =
        rival === best || (healthy[best] && departure > 1)
          ? weightsOfDepartures(departures)
          : weightsAgainst(traits, memories[best], memories[rival]);

      const doubts = inputDoubts.length > 0 ? inputDoubts : this.deadSensors(signal);
      if (departure > 1 && doubts.length === 0) {
        const clue = this.explainer.clue(departures, sampleRate);
        const message = `The signal is unlike those of '${classes[best]}', the likeliest class: ${clue}.`;
        doubts.push({ code: 'unfamiliar', message });
      }
      return {
        value: diagnosisOf(verdict, classes),
        reasons: [...unlearnedReasons(this.report), ...doubts, ...verdict.reasons],
        details: {
          ...this.explainer.evidence(weights, sampleRate),
          departure,
          members: Object.fromEntries(members.map(({ name }, i) => [name, classes[indexOfMost(logits[i])]])),
        },
      };
    };
  }

  private judgeFor(settings: DiagnoseSettings): Judge {
    return this.judges.getOrInsertComputed(settings, () => this.newJudge(settings));
  }

  newWatch(settings: DiagnoseSettings): Watch {
    return new Watch(this.state, settings, this.judgeFor(settings));
  }

  /** A script sets its own pace, so only a time column shows it a gap. */
  newRun(settings: DiagnoseSettings): (record: unknown) => Promise<Prediction> {
    const watch = this.newWatch(settings);
    const reasons = [{ code: 'collecting', message: `A window takes ${this.state.window} samples.` }];
    return async (record) =>
      (await watch.take(record, { receivedAt: 0 })).at(-1) ?? { value: undefined, reasons, details: {} };
  }

  async evaluate({ source }: Data, settings: DiagnoseSettings): Promise<Record<string, unknown>> {
    const { inputs, window, classes, clock, label, group } = this.state;
    const healthy = this.healthyNames(settings);
    const recordings = await readRecordings(
      source,
      { ...settings, healthy, inputs: inputs.map(({ name }) => name) },
      {
        label,
        group,
        time: clock?.column,
        inputs: inputs.map((input) => ({ name: input.name, isCategory: isCategory(input) })),
      },
    );
    const usable = usableWindows(recordings, window, window);
    const spelling = (name: string) => classes.find((known) => classKey(known) === classKey(name)) ?? name;
    const windows = usable.windows.map((each) => ({ ...each, label: spelling(each.label) }));
    const judge = this.judgeFor(settings);
    const answers: Answer[] = [];
    for (const { start } of windows) answers.push(await judge(recordings.series, start));
    const scoreBy = (labelOf: (answer: Answer) => string) => scoreOf(windows, answers.map(labelOf));
    const stack = scoreBy(({ value }) => value.label);
    const members = this.state.members.map(({ name }) => ({
      name,
      ...scoreBy(({ details }) => details.members[name]),
    }));
    const outputs = outputsOf(
      answers.map(({ reasons }, i) => ({
        healthy: isHealthy(windows[i].label, healthy),
        passes: reasons.length === 0,
      })),
    );
    const named = classes.length > 1 ? [scoreSummary(stack, windows.length)] : [];
    const summary = [...named, ...outputsSummary(outputs)].join(' ');
    return { summary, rows: rowCounts(recordings.rowsRead, usable.skipped), ...outputs, stack, members };
  }

  async dispose(): Promise<void> {
    for (const voice of this.voices) await voice.dispose?.();
  }
}
