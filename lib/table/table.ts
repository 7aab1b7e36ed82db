import { listNames, MachiningError, mustBe } from '../errors';
import { field, isRecord, toCell, type Gaps, type Row } from './cells';
import { Column } from './column';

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

/** A column is typed when it is first asked for, so fields that nobody uses may hold anything. */
export function tableOfRows(list: readonly unknown[], gaps: Gaps): Table {
  const seen = new Set<string>();
  const rows = Array.from(list, (row, index) => {
    if (!isRecord(row)) throw mustBe('bad-table', `Row ${index + 1}`, 'an object with a value for each column', row);
    for (const name of Object.keys(row)) seen.add(name);
    return row;
  });
  const names = [...seen];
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
