// Past parts from a table with a row for each part, or a row for each operation.
import { MachiningError } from '../../errors';
import type { Report } from '../../results';
import { pick, range } from '../../statistics';
import type { Cell } from '../../table/cells';
import { isDate } from '../../table/dates';
import type { Column } from '../../table/column';
import { readTable } from '../../table/read-table';
import { noSuchColumn, type Table } from '../../table/table';
import { field } from '../../values';
import { listNames } from '../../words';
import { inputNames, isRowNumber, looksSerial } from '../input-columns';
import { rowCounts } from '../reports';
import type { Data } from '../task';
import { checkedLength, type Attribute } from './attributes';
import { plainText } from './operations';
import { checkedSteps, findSeparator, splitRoute, USUAL_SEPARATOR } from './route-cells';
import type { PlanSettings, RouteColumns } from './settings';

export interface WrittenPart {
  id: Cell;
  group: Cell;
  cells: Cell[];
  operations: string[];
}

/** The rows of one part, and its operations. */
interface Entry {
  rows: number[];
  operations: string[];
}

const USUAL_NAMES = {
  route: /^(rout(e|ing)|process (route|plan|chain)|op(eration)?s?( name| description| text)?|工艺路线|工序|工序名称)$/,
  sequence:
    /^(seq(uence)?|step|op(eration)? (no|nr|num|number|seq|sequence))( no| nr| number)?$|^(工序号|工序顺序|顺序)$/,
  part: /^(part|item|(part|item|case|order|drawing|material) (id|no|nr|number|code)|零件号|零件编号|图号|物料编码)$/,
};

const usualName = (table: Table, role: keyof typeof USUAL_NAMES) =>
  table.names.find((name) => USUAL_NAMES[role].test(plainText(name.replace(/[_.#-]/g, ' '))));

function findColumns(table: Table, settings: PlanSettings): RouteColumns & { route: string } {
  const { route = usualName(table, 'route') } = settings;
  if (!route) {
    const message = `Set route to the column of operations. The columns are ${listNames(table.names)}.`;
    throw new MachiningError('bad-setting', message);
  }
  if (!table.names.includes(route)) throw noSuchColumn(route, table.names);
  const { sequence = usualName(table, 'sequence') } = settings;
  const { part = usualName(table, 'part') ?? (sequence && settings.group) } = settings;
  if (sequence && !part) {
    const message = `'${sequence}' numbers the operations, so set part to the column that says whose they are.`;
    throw new MachiningError('bad-setting', message);
  }
  return { route, part, sequence };
}

/** Spreadsheets often name a part on its first row only. */
function byOperation(table: Table, { route, part, sequence }: Record<'route' | 'part' | 'sequence', string>): Entry[] {
  const [parts, operations] = [part, route].map((name) => table.column(name).asCategories());
  const numbers = table.column(sequence).asNumbers();
  if (parts[0] === null) throw table.column(part).badCell(0, "a part's name", null);
  for (let row = 1; row < parts.length; row++) parts[row] ??= parts[row - 1];
  return Array.from(
    Map.groupBy(range(table.rowCount), (row) => parts[row]),
    ([name, rows]) => {
      const steps = new Map<number, string>();
      for (const row of rows) {
        const [number, operation] = [numbers[row], operations[row]];
        if (operation === null && Number.isNaN(number)) continue;
        if (operation === null) throw table.column(route).badCell(row, 'an operation', null);
        if (Number.isNaN(number)) throw table.column(sequence).badCell(row, 'a number', null);
        if ((steps.get(number) ?? operation) !== operation) {
          const message = `Part '${name}' has both '${steps.get(number)}' and '${operation}' at '${sequence}' ${number}. Keep one route for each part, or set part to a column that tells them apart.`;
          throw new MachiningError('bad-table', message);
        }
        steps.set(number, operation);
      }
      const ordered = [...steps].sort((a, b) => a[0] - b[0]).map(([, operation]) => operation);
      return { rows, operations: checkedSteps(ordered, `The route of '${name}'`) };
    },
  );
}

const differentCells = (column: Column, rows: number[]) =>
  [...new Set(rows.map((row) => column.cell(row)))].filter((cell) => cell !== null);

/** Dates and serial numbers, which say nothing of a part. */
function isSerial(column: Column, entries: Entry[]): boolean {
  const cells = differentCells(
    column,
    entries.map(({ rows }) => rows[0]),
  );
  const isUnique = cells.length === entries.length && cells.length > 5;
  return isRowNumber(column) || isDate(String(cells[0])) || (isUnique && cells.every(looksSerial));
}

/** Grades such as 45, 304 and 40Cr are names, though most may be numbers. A lone word among numbers is a fault. */
function holdsNumbers(column: Column): boolean {
  const cells = Array.from(range(column.length), (row) => column.cell(row));
  const words = cells.filter((cell) => typeof cell === 'string');
  return column.kind === 'number' && words.length <= Math.max(1, column.length / 50);
}

const varying = (column: Column, entries: Entry[]) =>
  entries.find(({ rows }) => differentCells(column, rows).length > 1);

function freeColumns(table: Table, entries: Entry[], columns: RouteColumns, { group, time }: PlanSettings): string[] {
  // Where a row is a part, a column called part may well hold its type.
  const roles = [columns.route, columns.sequence, columns.sequence && columns.part, group, time];
  const isFit = (column: Column) => column.kind !== 'empty' && !isSerial(column, entries) && !varying(column, entries);
  return table.names.filter((name) => !roles.includes(name) && isFit(table.column(name)));
}

function findAttributes(table: Table, entries: Entry[], columns: RouteColumns, settings: PlanSettings): Attribute[] {
  const { inputs, categories } = settings;
  const free = inputs.length > 0 ? inputs : freeColumns(table, entries, columns, settings);
  return inputNames(table, free, [columns.route ?? ''], [...table.names]).map((name) => {
    const column = table.column(name);
    const row = varying(column, entries)?.rows[0];
    if (row !== undefined) throw column.badCell(row, "the same in all of this part's rows", column.cell(row));
    return { name, isNumber: !categories.includes(name) && holdsNumbers(column) };
  });
}

export function guessColumns(table: Table, settings: PlanSettings): Record<string, string | string[] | undefined> {
  const [route = table.names[table.names.length - 1], part, sequence] = (['route', 'part', 'sequence'] as const).map(
    (role) => usualName(table, role),
  );
  const rows = [...range(table.rowCount)];
  let owner: Cell = null;
  const byPart = Map.groupBy(rows, (row) => (part && sequence ? (owner = table.column(part).cell(row) ?? owner) : row));
  const entries = Array.from(byPart.values(), (own) => ({ rows: own, operations: [] }));
  const inputs = freeColumns(table, entries, { route, part, sequence }, settings);
  return { route, sequence, part: part && !inputs.includes(part) ? part : undefined, inputs };
}

function cellsIn(column: Column, { name, isNumber }: Attribute, entries: Entry[]): Cell[] {
  const rows = entries.map((entry) => entry.rows.find((row) => column.cell(row) !== null) ?? entry.rows[0]);
  if (!isNumber) return rows.map((row) => checkedLength(column.cell(row), name));
  return Array.from(pick(column.asNumbers(), rows), (value) => (Number.isNaN(value) ? null : value));
}

/** `known` are the attributes of a model that is to be scored on this table, or trained further. */
export async function readParts({ source }: Data, settings: PlanSettings, known?: Attribute[]) {
  const table = await readTable(
    source,
    settings.table,
    known?.map(({ name }) => name),
  );
  const { route, part, sequence } = findColumns(table, settings);
  let { separator = USUAL_SEPARATOR } = settings;
  let all: Entry[];
  if (part && sequence) all = byOperation(table, { route, part, sequence });
  else {
    const routes = Array.from(range(table.rowCount), (row) => field(table.row(row), route));
    separator = settings.separator ?? findSeparator(routes, route);
    all = routes.map((given, row) => ({
      rows: [row],
      operations: splitRoute(given, separator, settings.table.gaps, `In row ${row + 1}, '${route}'`),
    }));
  }
  const entries = all.filter(({ operations }) => operations.length > 0);
  if (entries.length === 0) throw new MachiningError('bad-table', `Every route in '${route}' is empty.`);
  const attributes = known ?? findAttributes(table, entries, { route, part, sequence }, settings);
  const columns = attributes.map((attribute) => cellsIn(table.column(attribute.name), attribute, entries));
  const cellOf = (name: string | undefined, { rows }: Entry) => (name ? table.column(name).cell(rows[0]) : null);
  const parts = entries.map((entry, i): WrittenPart => ({
    id: cellOf(part, entry),
    group: cellOf(settings.group, entry),
    cells: columns.map((cells) => cells[i]),
    operations: entry.operations,
  }));
  const empty = all.filter(({ operations }) => operations.length === 0);
  const named = listNames(empty.map((entry) => String(cellOf(part, entry) ?? `row ${entry.rows[0] + 1}`)));
  const skipped = { [`'${route}' is empty for ${named}`]: empty.flatMap((entry) => entry.rows).length };
  const rows: Report['rows'] = rowCounts(table.rowCount, skipped);
  return { attributes, parts, rows, columns: { route, separator, part } };
}
