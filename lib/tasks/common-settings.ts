import type { SettingsReader } from '../settings';
import { readTableOptions, type TableOptions } from '../table/table-options';

export interface CommonSettings {
  method: 'auto' | 'paper';
  seed: number;
  inputs: string[];
  targets: string[];
  /** Columns of numbers that name things, such as tool numbers. */
  categories: string[];
  group: string | undefined;
  time: string | undefined;
  table: TableOptions;
}

export function readCommonSettings(settings: SettingsReader): CommonSettings {
  return {
    method: settings.choice('method', ['auto', 'paper']) ?? 'auto',
    seed: settings.number('seed', { min: 0, max: 1e8, whole: true }) ?? 1,
    inputs: settings.names('inputs'),
    targets: settings.names('targets'),
    categories: settings.names('categories'),
    group: settings.text('group'),
    time: settings.text('time'),
    table: readTableOptions(settings),
  };
}
