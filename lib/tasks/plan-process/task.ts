import { gatheredRows } from '../../store/training-set';
import type { Task } from '../task';
import { PlanModel } from './model';
import { guessColumns } from './read-parts';
import { readPlanSettings, type PlanSettings } from './settings';
import type { PlanState } from './state';
import { stateShape } from './state-shape';
import { PlanStation } from './station';
import { trainPlanner } from './train';

export const planProcess: Task<PlanSettings, PlanState, PlanModel> = {
  readSettings: readPlanSettings,
  train: trainPlanner,
  gathered: gatheredRows,
  stateShape,
  load: async (state, report, engine) => new PlanModel(state, report, engine()),
  guessColumns,
  openStation: (settings, { modelFolder }) => new PlanStation(settings, modelFolder),
};
