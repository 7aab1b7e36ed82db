import { gatheredRows } from '../../store/training-set';
import type { Task } from '../task';
import { guessColumns } from './columns';
import { DiagnosisModel } from './model';
import { readDiagnoseSettings, type DiagnoseSettings } from './settings';
import type { DiagnoseState } from './state';
import { stateShape } from './state-shape';
import { DiagnosisStation } from './station';
import { trainDiagnosis } from './train';

export const diagnoseFault: Task<DiagnoseSettings, DiagnoseState, DiagnosisModel> = {
  readSettings: readDiagnoseSettings,
  train: trainDiagnosis,
  gathered: gatheredRows,
  stateShape,
  load: (state, report, engine) => DiagnosisModel.load(state, report, engine),
  guessColumns,
  openStation: (settings, place) => new DiagnosisStation(settings, place),
};
