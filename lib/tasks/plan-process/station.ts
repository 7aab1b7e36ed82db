import { MachiningError } from '../../errors';
import { TrainingSet } from '../../store/training-set';
import { toCell } from '../../table/cells';
import { toRecord } from '../../table/record';
import { field, type Row } from '../../values';
import { listNames } from '../../words';
import { answerOf } from '../reports';
import type { ActiveModel, Output, Request, Station } from '../task';
import { cellsOf } from './attributes';
import type { PlanModel } from './model';
import { findSeparator, splitRoute } from './route-cells';
import { GATHERED_ROUTE, type PlanSettings } from './settings';

export class PlanStation implements Station<PlanModel> {
  private readonly gathered: TrainingSet;
  private model: PlanModel | undefined;
  /** The training set as the model last heard of it. Another node may add to it, and a user may move it away. */
  private heard: string | undefined;

  constructor(
    private readonly settings: PlanSettings,
    modelFolder: string,
  ) {
    this.gathered = new TrainingSet(modelFolder);
  }

  async adopt({ model }: ActiveModel<PlanModel>): Promise<void> {
    [this.model, this.heard] = [model, undefined];
  }

  /** Corrections that were made for a model with other attributes wait for one that they fit. */
  private catchUp(model: PlanModel): void {
    const { stamp } = this.gathered;
    if (stamp === this.heard) return;
    const { attributes, columns } = model.state;
    const { gaps } = this.settings.table;
    const corrections = this.gathered.rows.flatMap((row) => {
      try {
        const id = toCell(field(row, columns.part ?? ''), gaps) ?? null;
        return { id, cells: cellsOf(row, attributes, gaps), operations: row[GATHERED_ROUTE] as string[] };
      } catch {
        return [];
      }
    });
    model.correct(corrections);
    this.heard = stamp;
  }

  async predict({ payload }: Request, { model, version }: ActiveModel<PlanModel>): Promise<Output[]> {
    this.catchUp(model);
    return [answerOf(await model.newRun(this.settings)(payload), version)];
  }

  private operationsIn(given: unknown, column: string): string[] {
    const { model, settings } = this;
    const usual = settings.separator ?? model?.state.columns.separator;
    const isPlain = typeof given === 'string' && usual && (given.includes(usual) || model?.operations.find(given));
    return splitRoute(given, isPlain ? usual : findSeparator([given], column), settings.table.gaps, `'${column}'`);
  }

  learn({ payload }: Request): Row {
    const { model, settings } = this;
    const attributes = model?.state.attributes ?? settings.inputs.map((name) => ({ name, isNumber: false }));
    const record = toRecord(
      payload,
      attributes.map(({ name }) => name),
      settings.table.names,
    );
    cellsOf(record, attributes, settings.table.gaps);
    const columns = [...new Set([settings.route ?? model?.state.columns.route ?? GATHERED_ROUTE, GATHERED_ROUTE])];
    const column = columns.find((name) => Object.hasOwn(record, name)) ?? GATHERED_ROUTE;
    const { [column]: given, constraints: _, ...rest } = record;
    const route = this.operationsIn(given, column);
    if (route.length === 0)
      throw new MachiningError('bad-record', `The route is empty. Give its operations in ${listNames(columns)}.`);
    if (model) this.catchUp(model);
    const newOperations = route.filter((name) => model && !model.operations.find(name));
    model?.operations.encode(route);
    return {
      ...this.gathered.add([{ ...rest, [GATHERED_ROUTE]: route }]),
      ...(newOperations.length > 0 && { newOperations }),
    };
  }
}
