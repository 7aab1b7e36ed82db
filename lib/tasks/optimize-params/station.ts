import { MachiningError } from '../../errors';
import { TrainingSet } from '../../store/training-set';
import { recordCell, recordNumber, toRecord } from '../../table/record';
import { isRecord, type Row } from '../../values';
import { listNames } from '../../words';
import { isCategory } from '../input-columns';
import { answerOf } from '../reports';
import { REPORT, type ActiveModel, type Output, type Request, type Station } from '../task';
import type { OptimizeModel } from './model';
import { recommend } from './recommend';
import type { OptimizeSettings } from './settings';
import { suggest } from './suggest';

export class OptimizeStation implements Station<OptimizeModel> {
  private readonly gathered: TrainingSet;
  private model: OptimizeModel | undefined;

  constructor(
    private readonly settings: OptimizeSettings,
    modelFolder: string,
  ) {
    this.gathered = new TrainingSet(modelFolder);
  }

  async adopt({ model }: ActiveModel<OptimizeModel>): Promise<void> {
    this.model = model;
  }

  private get withColumns(): OptimizeSettings {
    return this.model?.withOwnColumns(this.settings) ?? this.settings;
  }

  async predict({ command, payload }: Request, { model, version }: ActiveModel<OptimizeModel>): Promise<Output[]> {
    const { settings } = this;
    return [
      answerOf(
        command === 'recommend' ? recommend(model, payload, settings) : await model.newRun(settings)(payload),
        version,
      ),
    ];
  }

  /** A trial is checked now, while whoever ran it can still correct it. It may be a suggestion with its results added. */
  learn({ payload }: Request): Row {
    const { inputs, targets, table } = this.withColumns;
    const { settings, predicted: _, interval: __, ...rest } = isRecord(payload) ? payload : ({} as Row);
    const record = toRecord(isRecord(settings) ? { ...settings, ...rest } : payload, [...inputs, ...targets]);
    const numbers = this.model?.space.factors.flatMap((factor) => (isCategory(factor) ? [] : factor.name)) ?? [];
    for (const name of [...numbers, ...targets]) recordNumber(record, name, table.gaps);
    const isGap = (name: string) => recordCell(record, name, table.gaps) === null;
    const missing = [...inputs.filter(isGap), ...(targets.every(isGap) ? targets : [])];
    if (missing.length > 0) throw new MachiningError('bad-record', `The trial has no value for ${listNames(missing)}.`);
    return this.gathered.add([record]);
  }

  async command({ payload }: Request): Promise<Output[]> {
    const { value, details } = await suggest(
      [...(this.model?.tableRows() ?? []), ...this.gathered.rows],
      payload,
      this.withColumns,
    );
    return [{ port: REPORT, payload: value, details }];
  }
}
