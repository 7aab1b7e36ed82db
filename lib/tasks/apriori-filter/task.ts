import type { Reason } from '../../results';
import { gatheredRows, TrainingSet } from '../../store/training-set';
import { toRecord } from '../../table/record';
import { ATTENTION, GO, REPORT, type Output, type Task } from '../task';
import { FilterModel, type FilteredTable } from './model';
import { readFilterSettings, type FilterSettings } from './settings';
import { stateShape } from './state-shape';
import { trainFilter, type FilterState } from './train';

/** One reason of each kind, with the number of rows that it applies to. */
function summarise(removed: FilteredTable['removed']): Reason[] {
  const kinds = new Map<string, { example: string; rows: Set<number> }>();
  for (const { index, reasons } of removed) {
    for (const { code, message } of reasons) {
      kinds
        .getOrInsertComputed(code, () => ({ example: `row ${index + 1}: ${message}`, rows: new Set() }))
        .rows.add(index);
    }
  }
  return [...kinds].map(([code, { example, rows }]) => ({ code, message: `Removed ${rows.size}, such as ${example}` }));
}

function split({ kept, removed, emptied }: FilteredTable, version: number): Output[] {
  const rest = removed.map(({ row }) => row);
  const rows = kept.length + removed.length;
  const outputs: Output[] = [
    { port: GO, payload: kept, details: { version, rows, emptied, removed } },
    { port: ATTENTION, payload: rest, details: { version, rows, removed, reasons: summarise(removed) } },
  ];
  return outputs.filter((_, i) => [kept, rest][i].length > 0);
}

export const aprioriFilter: Task<FilterSettings, FilterState, FilterModel> = {
  readSettings: readFilterSettings,
  train: trainFilter,
  gathered: gatheredRows,
  stateShape,
  load: async (state, report) => new FilterModel(state, report),

  openStation: (settings, { modelFolder }) => ({
    async predict({ payload }, { model, version }) {
      const { reasons, details } = model.screen(payload, settings);
      return [{ port: reasons.length > 0 ? ATTENTION : GO, details: { ...details, version, reasons } }];
    },
    learn({ payload }) {
      const { items, inputs, targets } = settings;
      const record = items && Array.isArray(payload) ? { [items]: payload } : payload;
      return new TrainingSet(modelFolder).add([toRecord(record, items ? [items] : [...inputs, ...targets])]);
    },
  }),

  async job(command, data, { model, version }, settings) {
    if (data) return split(await model.filter(data, settings), version);
    return [{ port: REPORT, payload: command === 'rules' ? model.rules() : model.itemsets(), details: { version } }];
  },
};
