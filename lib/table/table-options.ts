import type { SettingsReader } from '../settings';
import { Gaps } from './cells';
import { DATE_ORDERS, type DateOrder } from './dates';
import { DECIMAL_MARKS } from './decimal-marks';
import type { CellOptions } from './table-builder';

export interface TableOptions extends CellOptions {
  encoding: string;
  dateOrder: DateOrder | undefined;
  sheet: string | undefined;
  /** The columns that the settings name. */
  names: readonly string[];
}

const LISTS_OF_COLUMNS = ['inputs', 'targets', 'categories'];
const COLUMNS = ['time', 'group', 'label', 'items', 'route', 'part', 'sequence', 'appliedColumn'];

export function readTableOptions(settings: SettingsReader): TableOptions {
  const encoding = settings.text('encoding') ?? 'utf-8';
  try {
    new TextDecoder(encoding).decode();
  } catch {
    settings.refuse('encoding', 'an encoding such as utf-8, utf-16le, windows-1252 or gbk');
  }
  return {
    encoding,
    gaps: new Gaps(settings.names('missingValues')),
    decimal: settings.choice('decimal', DECIMAL_MARKS),
    dateOrder: settings.choice('dateOrder', DATE_ORDERS),
    sheet: settings.text('sheet'),
    verbatim: [],
    names: [
      ...LISTS_OF_COLUMNS.flatMap((name) => settings.names(name)),
      ...COLUMNS.flatMap((name) => settings.text(name) ?? []),
    ],
  };
}
