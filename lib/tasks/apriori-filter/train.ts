import { MachiningError } from '../../errors';
import { mineByLevels } from '../../itemsets/apriori';
import { countForSupport, toBaskets } from '../../itemsets/baskets';
import { mineDepthFirst } from '../../itemsets/depth-first';
import type { ItemsetTree } from '../../itemsets/itemset-tree';
import { associationRules, scrapRules, type Rule } from '../../itemsets/rules';
import type { Report } from '../../results';
import { countsOf, pick, range, sum } from '../../statistics';
import type { Column } from '../../table/column';
import { readTable } from '../../table/read-table';
import { noSuchColumn, type Table } from '../../table/table';
import { rowCounts } from '../reports';
import type { Data } from '../task';
import { comparesSize, meets, type Condition } from './condition';
import { binWidthFor, tableReader, type ItemColumn } from './items';
import type { FilterSettings } from './settings';

export interface FilterState {
  columns: ItemColumn[];
  pass: Condition | undefined;
  /** The rows that passed, in which itemsets were counted. */
  rowCount: number;
  minCount: number;
  itemsets: ItemsetTree;
  rules: Rule[];
  scrapRules: Rule[];
}

const DEFAULT_SUPPORT = 0.01;
const DEFAULT_BINS = 10;
/** Numbers with no more distinct values than this are settings, not measurements. */
const FEW_VALUES = 20;
const LEAST_ROWS = 10;
const LONGEST_SCRAP_RULE = 3;
const LEAST_SCRAP_ROWS = 5;
const RULES_IN_REPORT = 20;

export const amountColumns = (columns: ItemColumn[], pass: Condition | undefined): string[] => [
  ...columns.filter(({ binWidth }) => binWidth).map(({ name }) => name),
  ...(pass?.clauses.filter(comparesSize).map(({ column }) => column) ?? []),
];

/** Plain lists of items count as a table with one column of baskets. */
export function readFilterTable({ source }: Data, settings: FilterSettings, modelNames: string[] = []): Promise<Table> {
  const { items, pass } = settings;
  const named =
    items && Array.isArray(source) && source.map((row: unknown) => (Array.isArray(row) ? { [items]: row } : row));
  return readTable(named || source, settings.table, [
    ...modelNames,
    ...(pass?.clauses.map(({ column }) => column) ?? []),
  ]);
}

function leastCount({ minSupport, minCount }: FilterSettings, rows: number): number {
  if (minSupport === undefined) return minCount ?? Math.max(2, countForSupport(DEFAULT_SUPPORT, rows));
  return Math.max(minCount ?? 1, countForSupport(minSupport, rows));
}

function tally(column: Column, rows: Int32Array): number[] {
  const counts = countsOf(Array.from(rows, (row) => column.cell(row)));
  counts.delete(null);
  return [...counts.values()];
}

/** Whether most rows share their value with another row. */
const mostlyRecurs = (counts: number[]) => sum(counts.filter((count) => count > 1)) >= 0.8 * sum(counts);

const isFiltered = (name: string, { targets }: FilterSettings) => targets.length === 0 || targets.includes(name);

function binWidthOf(
  column: Column,
  passed: Int32Array,
  settings: FilterSettings,
  minCount: number,
): number | undefined {
  const exact = settings.bins === 0 || settings.categories.includes(column.name) || column.kind !== 'number';
  if (exact) return undefined;
  if (settings.bins === undefined) {
    // The paper counts each compensation value as it stands.
    if (settings.method === 'paper' && isFiltered(column.name, settings)) return undefined;
    const counts = tally(column, passed);
    if (counts.length <= FEW_VALUES && mostlyRecurs(counts)) return undefined;
  }
  const values = column.asNumbers();
  // Bins that could not reach the least count even when evenly filled would make every value rare.
  const bins = settings.bins ?? Math.max(1, Math.min(DEFAULT_BINS, Math.floor(passed.length / minCount / 3)));
  return binWidthFor(pick(values, passed), bins);
}

function chooseColumns(table: Table, passed: Int32Array, settings: FilterSettings, minCount: number): ItemColumn[] {
  const { items, separator, inputs, targets, pass, group, time } = settings;
  if (items) {
    if (!table.names.includes(items)) throw noSuchColumn(items, table.names);
    return [{ name: items, separator, filtered: true }];
  }
  // As a condition, a column of the pass condition would only find that scrap is scrap.
  const verdicts = pass?.clauses.map(({ column }) => column) ?? [];
  const spoken = [group, time, ...targets];
  const others = () => table.names.filter((name) => !spoken.includes(name) && !table.column(name).isLabel);
  const names = new Set([
    ...(inputs.length > 0 ? inputs : others()).filter((name) => !verdicts.includes(name)),
    ...targets,
  ]);
  if (names.size === 0)
    throw new MachiningError('bad-table', 'No column has values that recur. For baskets, name their column in items.');
  return [...names].map((name) => ({
    name,
    filtered: isFiltered(name, settings),
    binWidth: binWidthOf(table.column(name), passed, settings, minCount),
  }));
}

export async function trainFilter(
  data: Data,
  settings: FilterSettings,
): Promise<{ state: FilterState; report: Report }> {
  const table = await readFilterTable(data, settings);
  const { pass } = settings;
  const everyRow = range(table.rowCount);
  const readOutcome = tableReader(table, amountColumns([], pass));
  const outcomes = Array.from(everyRow, (row) => !pass || meets(pass, readOutcome(row).cell));
  const [passed, failed] = [true, false].map((outcome) => everyRow.filter((row) => outcomes[row] === outcome));
  if (passed.length === 0)
    throw new MachiningError('too-little-data', `None of the ${table.rowCount} rows meets ${pass?.text}.`);

  const minCount = leastCount(settings, passed.length);
  const columns = chooseColumns(table, passed, settings, minCount);
  const read = tableReader(table, amountColumns(columns, undefined));
  const itemLists = (rows: Int32Array) =>
    Array.from(rows, read).map((reader) => columns.flatMap((column) => reader.items(column)));
  const [good, bad] = [passed, failed].map(itemLists);

  const mine = settings.method === 'paper' ? mineByLevels : mineDepthFirst;
  const itemsets = mine(toBaskets(good), { ...settings, minCount });
  const { rules, total } = associationRules(itemsets, passed.length, settings);
  const failures = mine(toBaskets(bad), {
    ...settings,
    minCount: Math.max(LEAST_SCRAP_ROWS, leastCount(settings, failed.length)),
    maxLength: Math.min(settings.maxLength, LONGEST_SCRAP_RULE),
  });
  const scrap =
    bad.length > 0 ? scrapRules(failures, bad.length, toBaskets([...good, ...bad])).slice(0, settings.maxRules) : [];

  const state = { columns, pass, rowCount: passed.length, minCount, itemsets, rules, scrapRules: scrap };
  const frequent = new Set(itemsets.names);
  const keepsSomething = columns.some(
    (column) =>
      column.filtered &&
      passed.some((row) =>
        read(row)
          .items(column)
          .some((item) => frequent.has(item)),
      ),
  );
  const learnable = passed.length >= LEAST_ROWS && keepsSomething;
  const found = `${itemsets.count.length} itemsets and ${total} rules in ${passed.length} rows`;
  const lack = keepsSomething
    ? `${passed.length} rows are too few to tell rare from usual; ${LEAST_ROWS} are needed.`
    : `No value to be filtered occurs ${minCount} times. Lower minSupport, or set bins.`;
  const report = {
    summary: learnable ? `Found ${found}${pass ? `, and ${scrap.length} rules for scrap` : ''}.` : lack,
    method: settings.method,
    engine: 'none',
    learnable,
    rows: rowCounts(table.rowCount, {
      [`does not meet ${pass?.text}`]: failed.length,
      'has a gap in the pass condition': table.rowCount - passed.length - failed.length,
    }),
    validation: 'none: itemsets are exact counts',
    columns,
    minCount,
    itemsets: itemsets.count.length,
    rules: { found: total, kept: rules.length, strongest: rules.slice(0, RULES_IN_REPORT) },
    scrapRules: scrap.slice(0, RULES_IN_REPORT),
  };
  return { state, report };
}
