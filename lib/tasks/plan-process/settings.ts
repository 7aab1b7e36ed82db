import type { SettingsReader } from '../../settings';
import { readCommonSettings, type CommonSettings } from '../common-settings';
import { readFormConstraints, type Constraints } from './constraints';

/** Where a table holds its routes. What is not set is guessed. */
export interface RouteColumns {
  route?: string;
  separator?: string;
  part?: string;
  sequence?: string;
}

export interface PlanSettings extends CommonSettings, RouteColumns {
  epochs: number | undefined;
  minConfidence: number;
  constraints: Constraints;
}

export const readPlanSettings = (settings: SettingsReader): PlanSettings => ({
  ...readCommonSettings(settings),
  route: settings.text('route'),
  separator: settings.exactText('separator'),
  part: settings.text('part'),
  sequence: settings.text('sequence'),
  epochs: settings.number('epochs', { min: 1, max: 10_000, whole: true }),
  minConfidence: settings.number('minConfidence', { min: 0, max: 1 }) ?? 0.5,
  constraints: readFormConstraints(settings),
});

/** `learn` keeps a row for each part, with a list of operations under this name, however tables hold them. */
export const GATHERED_ROUTE = 'route';

export const asGathered = (settings: PlanSettings): PlanSettings => ({
  ...settings,
  route: GATHERED_ROUTE,
  sequence: undefined,
  part: undefined,
  group: undefined,
});
