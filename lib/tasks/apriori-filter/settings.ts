import { DEFAULT_MAX_ITEMSETS } from '../../itemsets/frequent-itemsets';
import type { SettingsReader } from '../../settings';
import { readCommonSettings, type CommonSettings } from '../common-settings';
import { parseCondition, type Condition } from './condition';

export interface FilterSettings extends CommonSettings {
  /** The column of baskets. Without it, every cell of an ordinary column is an item. */
  items: string | undefined;
  separator: string;
  pass: Condition | undefined;
  minSupport: number | undefined;
  minCount: number | undefined;
  minConfidence: number;
  maxLength: number;
  maxItemsets: number;
  maxRules: number;
  bins: number | undefined;
  action: 'empty' | 'drop';
}

/** Columns of a log move together, so longer sets of them multiply and say nothing new. */
const COLUMN_SET_LENGTH = 3;

export function readFilterSettings(settings: SettingsReader): FilterSettings {
  const common = readCommonSettings(settings);
  const items = settings.text('items');
  const pass = settings.text('pass');
  return {
    ...common,
    table: { ...common.table, verbatim: items ? [items] : [] },
    items,
    separator: settings.exactText('separator') ?? ',',
    pass: pass
      ? (parseCondition(pass) ?? settings.refuse('pass', 'like score >= 90, or result = OK and burr < 0.1'))
      : undefined,
    minSupport: settings.number('minSupport', { above: 0, max: 1 }),
    minCount: settings.number('minCount', { min: 1, whole: true }),
    minConfidence: settings.number('minConfidence', { min: 0, max: 1 }) ?? 0.8,
    maxLength: settings.number('maxLength', { min: 1, whole: true }) ?? (items ? Infinity : COLUMN_SET_LENGTH),
    maxItemsets: settings.number('maxItemsets', { min: 1, max: 5e6, whole: true }) ?? DEFAULT_MAX_ITEMSETS,
    maxRules: settings.number('maxRules', { min: 1, max: 1e6, whole: true }) ?? 10_000,
    bins: settings.number('bins', { min: 0, max: 1000, whole: true }),
    action: settings.choice('action', ['empty', 'drop']) ?? 'empty',
  };
}
