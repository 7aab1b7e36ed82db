import type { SettingsReader } from '../../settings';
import { readCommonSettings, type CommonSettings } from '../common-settings';

/** A rectangle, in shares of the picture's width and height. */
export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const BACKBONE_SCALINGS = ['signed', 'imagenet', 'unit', 'bytes', 'caffe'] as const;

export interface InspectSettings extends Pick<CommonSettings, 'method' | 'seed'> {
  /** The classes that pass. Empty means `good`, if there is such a class. */
  passClasses: string[];
  /** The longer side of the picture that is inspected, at most. */
  size: number;
  inspect: Area[];
  ignore: Area[];
  backbone: { file: string; layers: string[]; scaling: (typeof BACKBONE_SCALINGS)[number] } | undefined;
  epochs: number;
  falseRejectRate: number;
  threshold: number | undefined;
  maxMegapixels: number;
  frozenCheck: boolean;
  heatMap: 'never' | 'rejects' | 'always';
  rejects: { folder: string | undefined; megabytes: number } | undefined;
  learnMegabytes: number;
}

function readRegion(region: SettingsReader) {
  const [left, top] = ['x', 'y'].map((name) => region.number(name, { min: 0, max: 99 }) ?? 0);
  const extent = (name: string, start: number) =>
    region.number(name, { above: 0, max: 100 - start + 1e-9 }) ?? 100 - start;
  const [right, bottom] = [left + extent('width', left), top + extent('height', top)];
  return {
    action: region.choice('action', ['inspect', 'ignore']) ?? 'inspect',
    area: { left: left / 100, top: top / 100, right: right / 100, bottom: bottom / 100 },
  };
}

export function readInspectSettings(settings: SettingsReader): InspectSettings {
  const { method, seed } = readCommonSettings(settings);
  const regions = settings.entries('regions').map(readRegion);
  const areas = (wanted: string) => regions.flatMap(({ action, area }) => (action === wanted ? area : []));
  const file = settings.text('backbone');
  const scaling = settings.choice('backboneScaling', BACKBONE_SCALINGS) ?? 'signed';
  const megabytes = settings.number('rejectsMegabytes', { above: 0 }) ?? 200;
  return {
    method,
    seed,
    passClasses: settings.names('passClasses'),
    size: settings.number('size', { min: 64, max: 4096, whole: true }) ?? (method === 'paper' ? 128 : 1024),
    inspect: areas('inspect'),
    ignore: areas('ignore'),
    backbone: file ? { file, layers: settings.names('backboneLayers'), scaling } : undefined,
    epochs: settings.number('epochs', { min: 1, max: 1000, whole: true }) ?? 20,
    falseRejectRate: settings.number('falseRejectRate', { min: 0.0001, max: 0.5 }) ?? 0.05,
    threshold: settings.number('threshold'),
    maxMegapixels: settings.number('maxMegapixels', { above: 0, max: 250 }) ?? 50,
    frozenCheck: settings.flag('frozenCheck') ?? true,
    heatMap: settings.choice('heatMap', ['never', 'rejects', 'always']) ?? 'never',
    rejects: settings.flag('saveRejects') ? { folder: settings.text('rejectsFolder'), megabytes } : undefined,
    learnMegabytes: settings.number('learnMegabytes', { above: 0 }) ?? 2000,
  };
}
