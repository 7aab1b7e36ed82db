import type { EngineSource } from '../../engine/engine';
import { MachiningError } from '../../errors';
import type { Prediction, Reason, Report } from '../../results';
import { mean } from '../../statistics';
import { recordCell, recordNumber, toMoment, toRecord } from '../../table/record';
import type { Table } from '../../table/table';
import { regressionScore, residuals, rootMeanSquare } from '../../validation/regression-metrics';
import { rounded, type Row } from '../../values';
import { unlearnedReasons } from '../reports';
import type { Data, Model, OnnxExport } from '../task';
import { historyDoubts, timeDoubt, valueDoubts } from './doubts';
import { FeatureLayout, type Reading } from './feature-layout';
import { isInRange } from './inputs';
import { featuresOf, groupColumn, pickAll, readLog, rowsInOrder, uncompensatedTarget, withTarget } from './log';
import { Predictor, TABLE_BATCH } from './predictor';
import { standardise } from './prepare';
import { expire, newRun, type Run } from './run';
import type { CompensateSettings } from './settings';
import type { CompensateState, TargetState } from './state';
import { readTimeline } from './timeline';

export interface Forecast {
  /** In the order of the targets. */
  values: number[];
  reasons: Reason[];
  details: { predicted: Record<string, number>; interval: Record<string, [number, number]> };
}

export class CompensationModel implements Model<CompensateSettings> {
  readonly inputNames: string[];
  private readonly layout: FeatureLayout;
  private readonly features: Float64Array;

  private constructor(
    readonly state: CompensateState,
    private readonly report: Report,
    private readonly engine: EngineSource,
    private readonly predictor: Predictor,
  ) {
    this.inputNames = [...state.inputs.numbers, ...state.inputs.categories].map(({ name }) => name);
    this.layout = new FeatureLayout(state.inputs, state.history);
    this.features = new Float64Array(this.layout.names.length);
  }

  static async load(state: CompensateState, report: Report, engine: EngineSource): Promise<CompensationModel> {
    return new CompensationModel(state, report, engine, await Predictor.open(state.mix, engine, 1));
  }

  /** Where the model's times are dates, a record without one counts as measured at `measuredAt`. */
  read(record: Row, { table: { gaps, dateOrder } }: CompensateSettings, measuredAt: number): Reading {
    const { inputs, clock } = this.state;
    const numbers = new Float64Array(inputs.numbers.length);
    inputs.numbers.forEach(({ name }, i) => (numbers[i] = recordNumber(record, name, gaps)));
    const categories = inputs.categories.map(({ name }) => recordCell(record, name, gaps)?.toString() ?? null);
    if (!clock.column) return { numbers, categories, time: NaN };
    if (!clock.dates) return { numbers, categories, time: recordNumber(record, clock.column, gaps) };
    return {
      numbers,
      categories,
      time: toMoment(recordCell(record, clock.column, gaps) ?? measuredAt, `The field '${clock.column}'`, dateOrder),
    };
  }

  /** Whether the inputs are nearer to how the expired run ended than to how it began. */
  private isStillWarm({ before = [] }: Run, { numbers }: Reading): boolean {
    let balance = 0;
    this.state.inputs.numbers.forEach((input, i) => {
      const track = before.find((candidate) => candidate?.name === input.name);
      if (!track || !isInRange(input, numbers[i]) || input.high === input.low) return;
      balance += ((numbers[i] - track.start) ** 2 - (numbers[i] - track.value) ** 2) / (input.high - input.low) ** 2;
    });
    return balance > 0;
  }

  private enter(run: Run, reading: Reading, { historyExpiryMs }: CompensateSettings): void {
    const { dates, longestPause } = this.state.clock;
    if (run.records > 0 && reading.time - run.lastTime > (dates ? historyExpiryMs : longestPause)) expire(run);
    if (run.records++ === 0) {
      run.startTime = reading.time;
      run.startedWarm = this.isStillWarm(run, reading);
      delete run.before;
    }
    run.lastTime = reading.time;
  }

  /** Answers a reading and adds it to the run. One that is out of date is answered, but leaves no trace. */
  async forecast(given: Reading, run: Run, settings: CompensateSettings, tooOld?: Reason): Promise<Forecast> {
    const { state, features } = this;
    const { clock, inputs, targets } = state;
    // Times in another model's unit mean nothing to this one.
    const unit = clock.dates ? 'dates' : (clock.column ?? '');
    if (run.records > 0 && run.timeUnit !== unit) expire(run);
    const reading = clock.column ? given : { ...given, time: run.records > 0 ? run.lastTime + 1 : 0 };
    const untimely = tooOld ?? timeDoubt(clock, reading.time, run);
    if (untimely) {
      this.layout.write(features, { ...reading, time: run.lastTime }, run, false);
    } else {
      this.enter(run, reading, settings);
      run.timeUnit = unit;
      this.layout.write(features, reading, run);
    }
    const reasons = [
      ...unlearnedReasons(this.report),
      ...(untimely ? [untimely] : []),
      ...valueDoubts(inputs, reading),
      ...historyDoubts(state, run, settings.setpoints),
    ];
    const answers = await this.predictor.predict(
      standardise({ rows: 1, width: features.length, values: features }, state.scaling),
    );
    const values = targets.map((target, t) => target.mean + target.spread * answers[t][0]);
    const predicted = Object.fromEntries(targets.map(({ name }, t) => [name, values[t]]));
    const interval = Object.fromEntries(
      targets.map(({ name, margin }, t): [string, [number, number]] => [
        name,
        [values[t] - margin, values[t] + margin],
      ]),
    );
    return { values, reasons, details: { predicted, interval } };
  }

  newRun(settings: CompensateSettings): (record: unknown) => Promise<Prediction> {
    const run = newRun();
    return async (payload) => {
      const reading = this.read(toRecord(payload, this.inputNames, this.timeNames), settings, Date.now());
      const { reasons, details } = await this.forecast(reading, run, settings);
      return { value: details.predicted, reasons, details };
    };
  }

  /** Each target's true and predicted values over a log. */
  async compare(
    table: Table,
    settings: CompensateSettings,
  ): Promise<{ target: TargetState; truth: Float64Array; predicted: Float64Array }[]> {
    const { inputs, clock, targets, scaling, mix } = this.state;
    const truths = targets.map(({ name }) => uncompensatedTarget(table, name, settings));
    const columns = {
      numbers: inputs.numbers.map(({ name }) => table.column(name).asNumbers()),
      categories: inputs.categories.map(({ name }) => table.column(name).asCategories()),
    };
    const timeline = readTimeline(table, { ...settings, time: clock.column, group: groupColumn(table, settings) });
    if (timeline.clock.dates !== clock.dates) {
      throw new MachiningError(
        'bad-table',
        `'${clock.column}' must hold ${clock.dates ? 'dates' : 'numbers'}, as it did in training.`,
      );
    }
    const rows = withTarget(rowsInOrder(timeline), truths);
    const features = standardise(featuresOf(this.layout, columns, timeline, rows), scaling);
    const predictor = await Predictor.open(mix, this.engine, TABLE_BATCH);
    const answers = await predictor.predict(features).finally(() => predictor.dispose());
    return pickAll(truths, rows).map((truth, t) => {
      const target = targets[t];
      return {
        target,
        truth,
        predicted: Float64Array.from(answers[t], (answer) => target.mean + target.spread * answer),
      };
    });
  }

  get timeNames(): string[] {
    const { column } = this.state.clock;
    return column ? [column] : [];
  }

  async evaluate(data: Data, settings: CompensateSettings): Promise<Record<string, unknown>> {
    const names = this.state.targets.map(({ name }) => name);
    const comparisons = await this.compare(await readLog(data, settings, names, this.inputNames), settings);
    const targets = comparisons.map(({ target, truth, predicted }) => ({
      name: target.name,
      ...regressionScore(truth, predicted),
      baseline: regressionScore(
        truth,
        truth.map(() => target.mean),
      ),
      uncompensatedRms: rootMeanSquare(truth),
      coverage: mean(
        residuals(truth, predicted).map((error) =>
          Number.isNaN(error) ? NaN : Number(Math.abs(error) <= target.margin),
        ),
      ),
    }));
    const parts = targets.map(({ name, rmse, uncompensatedRms }) => typicalError(name, rmse, uncompensatedRms));
    return { summary: `Typical error: ${parts.join('; ')}.`, rows: comparisons[0].truth.length, targets };
  }

  /** Only a model that is all network has an ONNX twin. One part of a blend would give other answers. */
  toOnnx(): OnnxExport | undefined {
    const { mix } = this.state;
    if (!mix.network || mix.targets.some(({ networkShare }) => networkShare !== 1)) return undefined;
    return (require('./network-export') as typeof import('./network-export')).compensationToOnnx(
      this.state,
      mix.network,
    );
  }

  dispose(): Promise<void> {
    return this.predictor.dispose();
  }
}

export const typicalError = (name: string, rmse: number, uncompensatedRms: number): string =>
  `${name} ${rounded(rmse, 3)} (${rounded(uncompensatedRms, 3)} without compensation)`;
