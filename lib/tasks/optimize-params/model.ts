import type { Prediction, Reason } from '../../results';
import { countKnown, indexOfLeast, mean, range } from '../../statistics';
import { readTable } from '../../table/read-table';
import { recordCell, recordNumber, toRecord } from '../../table/record';
import { regressionScore } from '../../validation/regression-metrics';
import { isRecord, type Row } from '../../values';
import { squaredDistance } from '../../vectors';
import { brief, listNames, percent } from '../../words';
import { isCategory } from '../input-columns';
import { missingInput, outOfRange, unseenCategory } from '../reports';
import type { Data, Model } from '../task';
import { recommend } from './recommend';
import { beyond } from './region';
import { forecastAt, type Response } from './response';
import { ruleFor, wordRule } from './rules';
import type { OptimizeSettings } from './settings';
import { scalingOf, Space, type Values } from './space';
import type { OptimizeState } from './state';
import { suggest } from './suggest';
import { readTrials, resultsOf, rowsOf, trialCount, valuesOf } from './trials';

/** How far beyond its tried range a setting is still trusted, in shares of that range. */
const SLACK = 0.05;

export class OptimizeModel implements Model<OptimizeSettings> {
  readonly space: Space;
  readonly names: string[];
  private readonly points: Float64Array[];

  constructor(readonly state: OptimizeState) {
    const { trials } = state;
    this.space = new Space(trials.factors);
    this.names = trials.factors.map(({ name }) => name);
    this.points = Array.from(range(trialCount(trials)), (row) => this.space.pointOf(valuesOf(trials, row)));
  }

  tableRows(): Row[] {
    return rowsOf(this.state.trials, this.state.fromTable);
  }

  /** The settings, with the columns of this model wherever they name none. */
  withOwnColumns(settings: OptimizeSettings): OptimizeSettings {
    const { factors, results, group } = this.state.trials;
    const or = (named: string[], own: { name: string }[]) => (named.length > 0 ? named : own.map(({ name }) => name));
    return {
      ...settings,
      inputs: or(settings.inputs, factors),
      targets: or(settings.targets, results),
      categories: or(settings.categories, factors.filter(isCategory)),
      group: settings.group ?? group?.name,
    };
  }

  forecast(point: Float64Array) {
    const forecasts = this.state.responses.map((response) => ({ name: response.name, ...forecastAt(response, point) }));
    return {
      predicted: Object.fromEntries(forecasts.map(({ name, value }) => [name, value])),
      interval: Object.fromEntries(forecasts.map(({ name, interval }) => [name, interval])),
    };
  }

  ruleAt(values: Values, result: number): string | undefined {
    const { ruleSets, responses } = this.state;
    const rule = ruleFor(ruleSets[result], this.space.factors, values);
    return rule && wordRule(ruleSets[result], rule, this.space.factors, responses[result].name);
  }

  nearestTrial(point: Float64Array) {
    const { trials } = this.state;
    const distances = this.points.map((other) => squaredDistance(point, other));
    const row = indexOfLeast(distances);
    return {
      settings: this.space.settingsOf(valuesOf(trials, row)),
      results: resultsOf(trials, row),
      distance: Math.sqrt(distances[row]),
    };
  }

  unlearned(responses: Response[]): Reason[] {
    const names = responses.flatMap(({ name, learnable }) => (learnable ? [] : name));
    return names.length > 0
      ? [{ code: 'not-learnable', message: `The model has learned nothing of ${listNames(names)}.` }]
      : [];
  }

  /** Why the trials say little of these settings. `record` names any level that the model does not know. */
  doubtsAbout(values: Values, point: Float64Array, record: Row): Reason[] {
    const doubts = this.space.factors.flatMap((factor, i) => {
      if (isCategory(factor)) return values[i] < 0 ? unseenCategory(factor.name, String(record[factor.name])) : [];
      const { name, low, high } = factor;
      const slack = SLACK * (high - low || Math.abs(high) / 5);
      return values[i] < low - slack || values[i] > high + slack ? outOfRange(name, values[i], low, high) : [];
    });
    if (doubts.length > 0 || beyond(this.state.region, point) === 0) return doubts;
    return [
      { code: 'untested', message: 'Each setting is within its range, but no trial came near this combination.' },
    ];
  }

  /** A gap takes the middle of its range. */
  private read(given: unknown, { table: { gaps } }: OptimizeSettings) {
    const record = toRecord(isRecord(given) && isRecord(given.settings) ? given.settings : given, this.names);
    const missing: Reason[] = [];
    const values = this.space.factors.map((factor) => {
      const { name } = factor;
      const cell = recordCell(record, name, gaps);
      if (cell === null) missing.push(missingInput(name));
      if (isCategory(factor)) return factor.levels.indexOf(String(cell));
      return cell === null ? (factor.low + factor.high) / 2 : recordNumber(record, name, gaps);
    });
    const point = this.space.pointOf(values);
    return { point, doubts: missing.length > 0 ? missing : this.doubtsAbout(values, point, record) };
  }

  newRun(settings: OptimizeSettings): (record: unknown) => Promise<Prediction> {
    return async (record) => {
      const { point, doubts } = this.read(record, settings);
      const { predicted, interval } = this.forecast(point);
      const reasons = [...this.unlearned(this.state.responses), ...doubts];
      return { value: predicted, reasons, details: { interval, nearest: this.nearestTrial(point) } };
    };
  }

  ask(command: string, payload: unknown, settings: OptimizeSettings): Promise<Prediction> | undefined {
    if (command === 'recommend') return Promise.resolve().then(() => recommend(this, payload, settings));
    const rows = () => rowsOf(this.state.trials, trialCount(this.state.trials));
    return command === 'suggest' ? suggest(rows(), payload, this.withOwnColumns(settings)) : undefined;
  }

  async evaluate({ source }: Data, settings: OptimizeSettings): Promise<Record<string, unknown>> {
    const own = { ...this.withOwnColumns({ ...settings, inputs: [], targets: [], categories: [] }), group: undefined };
    const table = await readTable(source, settings.table, [...own.inputs, ...own.targets]);
    const { trials, kept, rows } = readTrials(table, own);
    const forecasts = kept.map((row) => this.forecast(this.read(table.row(row), settings).point));
    const targets = trials.results.flatMap(({ name, values }) => {
      if (countKnown(values) === 0) return [];
      const covered = values.map((value, row) => {
        const [low, high] = forecasts[row].interval[name];
        return Number.isNaN(value) ? NaN : Number(value >= low && value <= high);
      });
      return {
        name,
        ...regressionScore(
          values,
          Float64Array.from(forecasts, ({ predicted }) => predicted[name]),
        ),
        coverage: mean(covered),
      };
    });
    const errors = targets.map(
      ({ name, rmse, coverage }) => `${brief(rmse)} for '${name}', with ${percent(coverage)} inside the interval`,
    );
    return { summary: `Typical error ${errors.join('; ')}.`, rows, targets };
  }

  toOnnx() {
    const { method, responses } = this.state;
    const { factors } = this.space;
    if (method !== 'paper') return undefined;
    const { sigmoidNetworksToOnnx } =
      require('../../learners/network-export') as typeof import('../../learners/network-export');
    const coordinates = factors.flatMap((factor) =>
      isCategory(factor)
        ? factor.levels.map((level) => ({ name: `${factor.name}=${level}`, factor: Math.SQRT1_2, offset: 0 }))
        : { name: factor.name, ...scalingOf(factor) },
    );
    const bytes = sigmoidNetworksToOnnx(
      coordinates.map(({ factor, offset }) => ({ factor: 2 * factor, offset: 2 * offset - 1 })),
      responses.flatMap(({ blend: [{ surface }], scale }) =>
        'network' in surface ? { network: surface.network, factor: scale.spread, offset: scale.centre } : [],
      ),
    );
    return { bytes, inputs: coordinates.map(({ name }) => name), outputs: responses.map(({ name }) => name) };
  }

  async dispose(): Promise<void> {}
}
