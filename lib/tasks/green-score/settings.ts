import type { SettingsReader } from '../../settings';
import { readCommonSettings, type CommonSettings } from '../common-settings';

export interface Preference {
  weight: number;
  /** Which way is greener. */
  better: 'lower' | 'higher';
}

export interface GreenSettings extends CommonSettings {
  indicators: Map<string, Preference>;
  fuzziness: number;
}

export const USUAL_PREFERENCE: Preference = { weight: 1, better: 'lower' };

const readPreference = (entry: SettingsReader): Preference => ({
  weight: entry.number('weight', { min: 0 }) ?? USUAL_PREFERENCE.weight,
  better: entry.choice('direction', ['lower', 'higher']) ?? USUAL_PREFERENCE.better,
});

export function readGreenSettings(settings: SettingsReader): GreenSettings {
  const common = readCommonSettings(settings);
  const indicators = new Map(
    [...settings.sections('indicators', 'name')].map(([name, entry]) => [name, readPreference(entry)]),
  );
  return {
    ...common,
    inputs: [...new Set([...common.inputs, ...indicators.keys()])],
    indicators,
    fuzziness: settings.number('fuzziness', { above: 1, max: 10 }) ?? 2,
  };
}
