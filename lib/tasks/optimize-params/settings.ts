import type { SettingsReader } from '../../settings';
import { parseNumber } from '../../values';
import { readCommonSettings, type CommonSettings } from '../common-settings';
import { readFormWishes, type Wishes } from './wishes';

export interface OptimizeSettings extends CommonSettings {
  wishes: Wishes;
  /** The chance with which a recommendation should keep each min and max. */
  confidence: number;
  /** Where the tree cuts a column, for those that it should not cut by itself. */
  cuts: Map<string, number[]>;
}

function readCuts(entry: SettingsReader): number[] {
  const cuts = entry.names('at').map(parseNumber);
  return cuts.length > 0 && cuts.every(Number.isFinite)
    ? cuts.sort((a, b) => a - b)
    : entry.refuse('at', 'a list of numbers');
}

export const readOptimizeSettings = (settings: SettingsReader): OptimizeSettings => ({
  ...readCommonSettings(settings),
  wishes: readFormWishes(settings),
  confidence: settings.number('confidence', { min: 0.5, max: 0.999 }) ?? 0.8,
  cuts: new Map([...settings.sections('cuts', 'name')].map(([name, entry]) => [name, readCuts(entry)])),
});
