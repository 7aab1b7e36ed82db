import { gatheredRows, TrainingSet } from '../../store/training-set';
import { toRecord } from '../../table/record';
import { answerOf } from '../reports';
import type { Task } from '../task';
import type { GreenState } from './grader';
import { GreenModel } from './model';
import { readGreenSettings, type GreenSettings } from './settings';
import { stateShape } from './state-shape';
import { trainGreen } from './train';

export const greenScore: Task<GreenSettings, GreenState, GreenModel> = {
  readSettings: readGreenSettings,
  train: trainGreen,
  gathered: gatheredRows,
  stateShape,
  load: async (state, report) => new GreenModel(state, report),

  openStation: (settings, { modelFolder }) => ({
    async predict({ payload }, { model, version }) {
      const answer = Array.isArray(payload)
        ? model.rank({ source: payload }, settings)
        : model.newRun(settings)(payload);
      return [answerOf(await answer, version)];
    },
    learn: ({ payload }) => new TrainingSet(modelFolder).add([toRecord(payload, settings.inputs)]),
  }),

  async job(_, data, { model, version }, settings) {
    return [answerOf(await model.rank(data ?? { source: [] }, settings), version)];
  },
};
