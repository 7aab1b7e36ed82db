import { gatheredRows } from '../../store/training-set';
import type { Task } from '../task';
import { OptimizeModel } from './model';
import { readOptimizeSettings, type OptimizeSettings } from './settings';
import type { OptimizeState } from './state';
import { stateShape } from './state-shape';
import { OptimizeStation } from './station';
import { trainOptimizer } from './train';

export const optimizeParams: Task<OptimizeSettings, OptimizeState, OptimizeModel> = {
  readSettings: readOptimizeSettings,
  train: trainOptimizer,
  gathered: gatheredRows,
  stateShape,
  load: async (state) => new OptimizeModel(state),
  openStation: (settings, { modelFolder }) => new OptimizeStation(settings, modelFolder),
};
