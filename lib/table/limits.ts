import { MachiningError } from '../errors';

/** Each cell takes 8 to 12 bytes, so the largest table stays under 1 GB. */
const MOST = { rows: 5_000_000, columns: 5000, cells: 50_000_000 };

export function checkSize(rows: number, columns: number): void {
  const size = { rows, columns, cells: rows * columns };
  for (const kind of ['rows', 'columns', 'cells'] as const) {
    if (size[kind] <= MOST[kind]) continue;
    throw new MachiningError(
      'too-large',
      `The table has over ${MOST[kind].toLocaleString('en')} ${kind}. Export a part of it.`,
    );
  }
}
