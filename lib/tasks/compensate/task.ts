import { gatheredRows } from '../../store/training-set';
import type { Task } from '../task';
import { CompensationModel } from './model';
import { readCompensateSettings, type CompensateSettings } from './settings';
import type { CompensateState } from './state';
import { stateShape } from './state-shape';
import { CompensateStation } from './station';
import { trainCompensation } from './train';

export const compensate: Task<CompensateSettings, CompensateState, CompensationModel> = {
  readSettings: readCompensateSettings,
  train: trainCompensation,
  gathered: gatheredRows,
  stateShape,
  load: (state, report, engine) => CompensationModel.load(state, report, engine),
  openStation: (settings, place) => new CompensateStation(settings, place),
  replacementWaits: ({ takeOver }) => !takeOver,
};
