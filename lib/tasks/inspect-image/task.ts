import type { Task } from '../task';
import { InspectionModel } from './model';
import { readInspectSettings, type InspectSettings } from './settings';
import type { InspectState } from './state';
import { stateShape } from './state-shape';
import { gatheredPictures, InspectionStation } from './station';
import { trainInspection } from './train';

export const inspectImage: Task<InspectSettings, InspectState, InspectionModel> = {
  readSettings: readInspectSettings,
  train: trainInspection,
  gathered: gatheredPictures,
  stateShape,
  load: (state, report, engine) => InspectionModel.load(state, report, engine),
  openStation: (settings, place) => new InspectionStation(settings, place),
};
