import type { SettingsReader } from '../../settings';
import { readCommonSettings, type CommonSettings } from '../common-settings';

/** In the units of the offset that is sent. */
export interface Limits {
  min: number;
  max: number;
  maxStep: number;
  deadBand: number;
  approvalLimit: number;
}

/** How one target becomes an offset. */
export interface OffsetRule extends Partial<Limits> {
  /** The offset that cancels one unit of the target: its sign, scale, and radius or diameter. */
  factor: number;
  gain: number;
  confirmTolerance: number | undefined;
  /** The column or field with the offset that was in force when the target was gauged. */
  appliedColumn: string;
}

export interface CompensateSettings extends CommonSettings {
  history: boolean;
  /** Inputs that may rightly stay unchanged for any length of time. */
  setpoints: string[];
  paper: { epochs: number | undefined; batchSize: number; learningRate: number; scaling: boolean };
  /** The targets that have settings of their own. */
  customised: string[];
  ruleFor(target: string): OffsetRule;
  shadow: boolean;
  readBack: boolean;
  takeOver: boolean;
  maxAgeMs: number;
  historyExpiryMs: number;
  approvalExpiryMs: number;
  confirmTimeoutMs: number;
  auditBytes: number;
}

const CONVERSIONS = { none: 1, 'radius-to-diameter': 2, 'diameter-to-radius': 0.5 };

function readOffsetSettings(settings: SettingsReader) {
  const min = settings.number('min');
  return {
    meaning: settings.choice('meaning', ['correction', 'error']),
    scale: settings.number('scale', { above: 0 }),
    convert: settings.choice('convert', ['none', 'radius-to-diameter', 'diameter-to-radius']),
    gain: settings.number('gain', { above: 0, max: 1 }),
    min,
    max: settings.number('max', { above: min }),
    maxStep: settings.number('maxStep', { above: 0 }),
    deadBand: settings.number('deadBand', { min: 0 }),
    approvalLimit: settings.number('approvalLimit', { above: 0 }),
    confirmTolerance: settings.number('confirmTolerance', { min: 0 }),
    appliedColumn: settings.text('appliedColumn'),
  };
}

export function readCompensateSettings(settings: SettingsReader): CompensateSettings {
  const shared = readOffsetSettings(settings);
  const own = new Map(
    [...settings.sections('offsets', 'target')].map(([name, section]) => [name, readOffsetSettings(section)]),
  );
  const positive = (name: string, fallback: number) => settings.number(name, { above: 0, max: 1e6 }) ?? fallback;
  return {
    ...readCommonSettings(settings),
    history: settings.flag('history') ?? false,
    setpoints: settings.names('setpoints'),
    paper: {
      epochs: settings.number('epochs', { min: 1, max: 1e5, whole: true }),
      batchSize: settings.number('batchSize', { min: 1, max: 4096, whole: true }) ?? 32,
      learningRate: settings.number('learningRate', { above: 0, max: 1 }) ?? 0.01,
      scaling: settings.flag('scaling') ?? true,
    },
    customised: [...own.keys()],
    ruleFor(target) {
      const given = Object.entries(own.get(target) ?? {}).filter(([, value]) => value !== undefined);
      const {
        meaning,
        scale = 1,
        convert = 'none',
        gain = 1,
        appliedColumn,
        ...limits
      } = { ...shared, ...Object.fromEntries(given) };
      const factor = (meaning === 'error' ? -1 : 1) * scale * CONVERSIONS[convert];
      return { ...limits, factor, gain, appliedColumn: appliedColumn ?? `${target} applied` };
    },
    shadow: settings.flag('shadow') ?? false,
    readBack: settings.flag('readBack') ?? false,
    takeOver: settings.flag('takeOver') ?? false,
    maxAgeMs: positive('maxAgeSeconds', 60) * 1000,
    historyExpiryMs: positive('historyExpiryMinutes', 240) * 60_000,
    approvalExpiryMs: positive('approvalExpirySeconds', 300) * 1000,
    confirmTimeoutMs: positive('confirmTimeoutSeconds', 30) * 1000,
    auditBytes: positive('auditMegabytes', 20) * 2 ** 20,
  };
}
