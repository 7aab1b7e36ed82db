import { unzipSync } from 'fflate';
import readSheets from 'read-excel-file/node';
import { MachiningError, messageOf } from '../errors';
import { listNames } from '../words';
import type { Written } from './header';
import { nameKey } from './names';
import type { Table } from './table';
import { TableBuilder, type CellOptions } from './table-builder';

/** Unpacked. A workbook is held in memory whole, at several times this. */
export const MOST_WORKBOOK_MEGABYTES = 200;
const DAY_MS = 86_400_000;
/** Excel counts days from here, so a time of day alone falls on it. */
const EPOCH = Date.UTC(1899, 11, 30);

function written(cell: unknown): Written {
  if (typeof cell === 'number' || typeof cell === 'string') return cell;
  if (!(cell instanceof Date)) return typeof cell === 'boolean' ? Number(cell) : '';
  // A workbook's times have no zone, and the library gives them as if in UTC.
  const text = cell
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z/, '');
  return cell.getTime() < EPOCH + 2 * DAY_MS ? text.slice(11) : text.replace(/ 00:00:00$/, '');
}

async function sheetsOf(bytes: Buffer) {
  let unpacked = 0;
  try {
    unzipSync(bytes, { filter: ({ originalSize }) => ((unpacked += originalSize), false) });
    if (unpacked <= MOST_WORKBOOK_MEGABYTES * 1e6) return await readSheets(bytes);
  } catch (error) {
    throw new MachiningError(
      'bad-table',
      `The file is no whole .xlsx workbook (${messageOf(error)}). Save it as .xlsx or CSV.`,
    );
  }
  throw new MachiningError(
    'too-large',
    `The workbook unpacks to over ${MOST_WORKBOOK_MEGABYTES} MB. Save its table as CSV.`,
  );
}

export async function readWorkbook(
  bytes: Buffer,
  options: CellOptions & { sheet: string | undefined },
): Promise<Table> {
  const sheets = await sheetsOf(bytes);
  const isTable = ({ data }: (typeof sheets)[number]) =>
    data.filter((row) => row.filter((cell) => cell !== null).length > 1).length > 1;
  const { sheet: wanted } = options;
  const [chosen, other] = wanted
    ? sheets.filter(({ sheet }) => nameKey(sheet) === nameKey(wanted))
    : sheets.length > 1
      ? sheets.filter(isTable)
      : sheets;
  if (!chosen || other) {
    const message = `Set sheet to the one to read. The workbook has ${listNames(sheets.map(({ sheet }) => sheet))}.`;
    throw new MachiningError('bad-table', message);
  }
  const builder = new TableBuilder(options);
  for (const row of chosen.data) builder.add(row.map(written));
  return builder.finish();
}
