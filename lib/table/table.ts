import { MachiningError, mustBe } from '../errors';
import { field, isRecord, type Row } from '../values';
import { listNames } from '../words';
import { toCell, type Gaps } from './cells';
import { Column } from './column';
import { checkSize } from './limits';
import { respelled, withNames } from './names';

export interface Table {
  readonly rowCount: number;
  readonly names: readonly string[];
  column(name: string): Column;
  /** The row as an object. Rows that came as objects come back as they were. */
  row(index: number): Row;
}

export function noSuchColumn(name: string, names: readonly string[]): MachiningError {
  return new MachiningError('bad-table', `The table has no column '${name}'. Its columns are ${listNames(names)}.`);
}

export function tableOfColumns(columns: Column[]): Table {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const names = [...byName.keys()];
  return {
    rowCount: columns[0]?.length ?? 0,
    names,
    column(name) {
      const column = byName.get(name);
      if (!column) throw noSuchColumn(name, names);
      return column;
    },
    row: (index) => Object.fromEntries(columns.map((column) => [column.name, column.cell(index)])),
  };
}

export function withColumnNames(table: Table, wanted: readonly string[]): Table {
  const names = respelled(table.names, wanted);
  if (names.every((name, at) => name === table.names[at])) return table;
  return {
    rowCount: table.rowCount,
    names,
    column(name) {
      if (!names.includes(name)) throw noSuchColumn(name, names);
      return Object.assign(table.column(table.names[names.indexOf(name)]), { name });
    },
    row: (index) => withNames(table.row(index), wanted),
  };
}

/** A column is typed when it is first asked for, so fields that nobody uses may hold anything. */
export function tableOfRows(list: readonly unknown[], gaps: Gaps): Table {
  const seen = new Set<string>();
  const rows = Array.from(list, (row, index) => {
    if (!isRecord(row)) throw mustBe('bad-table', `Row ${index + 1}`, 'an object with a value for each column', row);
    for (const name of Object.keys(row)) seen.add(name);
    return row;
  });
  const names = [...seen];
  checkSize(rows.length, names.length);
  const columns = new Map<string, Column>();

  function typed(name: string): Column {
    if (!seen.has(name)) throw noSuchColumn(name, names);
    const column = new Column(name, (row) => `row ${row + 1}`);
    for (const row of rows) {
      const cell = toCell(field(row, name), gaps);
      if (cell === undefined) throw column.badCell(column.length, 'a number or text', row[name]);
      column.push(cell);
    }
    columns.set(name, column);
    return column;
  }

  return { rowCount: rows.length, names, column: (name) => columns.get(name) ?? typed(name), row: (i) => rows[i] };
}
