import type { SettingsReader } from '../../settings';
import { readCommonSettings, type CommonSettings } from '../common-settings';

export interface DiagnoseSettings extends CommonSettings {
  label: string | undefined;
  /** Empty means those of the model, or else the usual names. */
  healthy: string[];
  window: number | undefined;
  stride: number | undefined;
  /** In Hz. */
  sampleRate: number | undefined;
  epochs: number;
  listsAre: 'auto' | 'windows' | 'blocks';
  maxPauseMs: number | undefined;
  minConfidence: number;
  falseAlarmRate: number;
  /** An alarm takes `count` of the last `windows`. */
  alarm: { count: number; windows: number };
}

const LONGEST_WINDOW = 65_536;
const MOST_ALARM_WINDOWS = 1000;

function readAlarm(settings: SettingsReader): DiagnoseSettings['alarm'] {
  const count = settings.number('alarmCount', { min: 1, max: MOST_ALARM_WINDOWS, whole: true }) ?? 1;
  const windows = settings.number('alarmWindows', { min: count, max: MOST_ALARM_WINDOWS, whole: true }) ?? count;
  return { count, windows };
}

export function readDiagnoseSettings(settings: SettingsReader): DiagnoseSettings {
  const maxPauseSeconds = settings.number('maxPauseSeconds', { above: 0 });
  return {
    ...readCommonSettings(settings),
    label: settings.text('label'),
    healthy: settings.names('healthy'),
    window: settings.number('window', { min: 1, max: LONGEST_WINDOW, whole: true }),
    stride: settings.number('stride', { min: 1, whole: true }),
    sampleRate: settings.number('sampleRate', { above: 0 }),
    epochs: settings.number('epochs', { min: 1, max: 1000, whole: true }) ?? 40,
    listsAre: settings.choice('listsAre', ['auto', 'windows', 'blocks']) ?? 'auto',
    maxPauseMs: maxPauseSeconds && 1000 * maxPauseSeconds,
    minConfidence: settings.number('minConfidence', { min: 0, max: 0.99 }) ?? 0.7,
    falseAlarmRate: settings.number('falseAlarmRate', { min: 1e-6, max: 0.2 }) ?? 0.001,
    alarm: readAlarm(settings),
  };
}
