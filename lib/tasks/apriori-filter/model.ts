import { listItemsets, type Itemset } from '../../itemsets/itemset-tree';
import type { Rule } from '../../itemsets/rules';
import type { Prediction, Reason, Report } from '../../results';
import { toRecord } from '../../table/record';
import { noSuchColumn, type Table } from '../../table/table';
import { field, type Row } from '../../values';
import { missingInput, unlearnedReasons } from '../reports';
import type { Data, Model } from '../task';
import { meets } from './condition';
import { recordReader, tableReader, type ItemColumn, type RowReader } from './items';
import type { FilterSettings } from './settings';
import { amountColumns, readFilterTable, type FilterState } from './train';

const RULES_IN_ANSWER = 10;

interface Verdict {
  /** Why the row as a whole is not to be trusted. */
  objections: Reason[];
  rare: { column: ItemColumn; item: string; reason: Reason }[];
}

export interface FilteredTable {
  kept: Row[];
  /** `index` counts from 0 in the table that came in. */
  removed: { index: number; row: Row; reasons: Reason[] }[];
  emptied: ({ index: number; column: string; value: unknown } & Reason)[];
}

const matches = (rule: Rule, items: Set<string>) => rule.when.every((item) => items.has(item));

export class FilterModel implements Model<FilterSettings> {
  private readonly frequent: Set<string>;

  constructor(
    private readonly state: FilterState,
    private readonly report: Report,
  ) {
    this.frequent = new Set(state.itemsets.names);
  }

  itemsets = (): Itemset[] => listItemsets(this.state.itemsets);

  rules = (): Rule[] => [...this.state.scrapRules, ...this.state.rules];

  private itemsOf(row: RowReader): Set<string> {
    return new Set(this.state.columns.flatMap((column) => row.items(column)));
  }

  private rareItems(row: RowReader): Verdict['rare'] {
    const { columns, minCount, rowCount } = this.state;
    const rareIn = (column: ItemColumn) =>
      row.items(column).flatMap((item) => {
        if (this.frequent.has(item)) return [];
        const message = `${item} is rare: fewer than ${minCount} of the ${rowCount} rows learned from have it.`;
        return { column, item, reason: { code: 'rare-value', message } };
      });
    return columns.flatMap((column) => (column.filtered ? rareIn(column) : []));
  }

  private scrapWarnings(row: RowReader, { minConfidence }: FilterSettings): Reason[] {
    const items = this.itemsOf(row);
    const rule = this.state.scrapRules.find((candidate) => matches(candidate, items));
    if (!rule || rule.confidence < minConfidence) return [];
    const message = `With ${rule.when.join(' and ')}, ${Math.round(100 * rule.confidence)}% of parts were scrap.`;
    return [{ code: 'scrap-rule', message }];
  }

  /** Rules stand in for the outcome only while it is unknown. */
  private judge(row: RowReader, outcome: boolean | undefined, settings: FilterSettings): Verdict {
    const objections = unlearnedReasons(this.report);
    if (outcome === false)
      objections.push({ code: 'failed-condition', message: `It does not meet ${this.state.pass?.text}.` });
    if (outcome === undefined) objections.push(...this.scrapWarnings(row, settings));
    return { objections, rare: this.rareItems(row) };
  }

  screen(payload: unknown, settings: FilterSettings): Prediction {
    const { columns, pass } = this.state;
    const isBasket = columns[0].separator && Array.isArray(payload);
    const record = toRecord(
      isBasket ? { [columns[0].name]: payload } : payload,
      columns.map(({ name }) => name),
      this.passColumns,
    );
    const row = recordReader(record, amountColumns(columns, pass), settings.table.gaps);
    const { objections, rare } = this.judge(row, !pass || meets(pass, row.cell), settings);
    // A part that is screened before it is cut has its conditions, but no targets yet.
    const needed = columns.some(({ filtered }) => !filtered) ? columns.filter(({ filtered }) => !filtered) : columns;
    const gaps = needed.filter((column) => row.items(column).length === 0).map(({ name }) => missingInput(name));
    const items = this.itemsOf(row);
    const rules: Rule[] = [];
    for (const list of [this.state.scrapRules, this.state.rules]) {
      for (let i = 0; i < list.length && rules.length < RULES_IN_ANSWER; i++)
        if (matches(list[i], items)) rules.push(list[i]);
    }
    return {
      value: payload,
      reasons: [...objections, ...rare.map(({ reason }) => reason), ...gaps],
      details: { rules },
    };
  }

  private get passColumns(): string[] {
    return this.state.pass?.clauses.map(({ column }) => column) ?? [];
  }

  newRun(settings: FilterSettings): (record: unknown) => Promise<Prediction> {
    return async (record) => this.screen(record, settings);
  }

  private verdicts(table: Table, settings: FilterSettings): (index: number) => Verdict & { reader: RowReader } {
    const { columns, pass } = this.state;
    const absent = columns.find(({ name }) => !table.names.includes(name));
    if (absent) throw noSuchColumn(absent.name, table.names);
    // A table of parts yet to be gauged has no outcomes at all, whereas a gap among outcomes is a part unaccounted for.
    const judged = pass?.clauses.some(({ column }) => table.names.includes(column)) ? pass : undefined;
    const read = tableReader(table, amountColumns(columns, judged));
    return (index) => {
      const reader = read(index);
      const outcome = judged ? meets(judged, reader.cell) : pass ? undefined : true;
      const verdict = this.judge(reader, outcome, settings);
      if (judged && outcome === undefined) {
        verdict.objections.push({
          code: 'unknown-outcome',
          message: `A gap leaves open whether it meets ${judged.text}.`,
        });
      }
      return { ...verdict, reader };
    };
  }

  async filter(data: Data, settings: FilterSettings): Promise<FilteredTable> {
    const table = await readFilterTable(data, settings, [
      ...this.state.columns.map(({ name }) => name),
      ...this.passColumns,
    ]);
    const verdictOf = this.verdicts(table, settings);
    const result: FilteredTable = { kept: [], removed: [], emptied: [] };
    for (let index = 0; index < table.rowCount; index++) {
      const { objections, rare, reader } = verdictOf(index);
      let row = table.row(index);
      if (objections.length > 0 || (rare.length > 0 && settings.action === 'drop')) {
        result.removed.push({ index, row, reasons: [...objections, ...rare.map(({ reason }) => reason)] });
        continue;
      }
      for (const { column, item, reason } of rare) {
        const cell = field(row, column.name);
        result.emptied.push({ index, column: column.name, value: column.separator ? item : cell, ...reason });
        const rest = reader.items(column).filter((other) => this.frequent.has(other));
        row = { ...row, [column.name]: Array.isArray(cell) ? rest : rest.join(column.separator) || null };
      }
      result.kept.push(row);
    }
    return result;
  }

  async evaluate(data: Data, settings: FilterSettings): Promise<Record<string, unknown>> {
    const { kept, removed, emptied } = await this.filter(data, settings);
    const rows = kept.length + removed.length;
    const summary = `Of ${rows} rows, ${removed.length} would be removed, and ${emptied.length} values emptied in the rest.`;
    return { summary, rows, kept: kept.length, removed: removed.length, emptied: emptied.length };
  }

  async dispose(): Promise<void> {}
}
