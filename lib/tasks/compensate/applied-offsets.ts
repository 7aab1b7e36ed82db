import { join } from 'node:path';
import { hasCode, MachiningError } from '../../errors';
import { JsonFile } from '../../store/json-file';
import type { Table } from '../../table/table';
import { rootMeanSquare, residuals } from '../../validation/regression-metrics';
import type { TrainingContext } from '../task';
import { RUN_FIELD } from './log';
import { CompensationModel } from './model';
import type { CompensateSettings } from './settings';

/** Exists once a node has sent offsets from this model. From then on, a gauge may see only what is left of the error. */
export const senderFile = (modelFolder: string) =>
  new JsonFile<{ nodeId: string; gain: number }>(join(modelFolder, 'sender.json'));

const STRETCHES = 5;

/** Whether some stretch of the log is far closer to what compensation leaves than to the drift that was expected. */
function looksCompensated(gauged: Float64Array, expected: Float64Array, gain: number): boolean {
  const leftOver = expected.map((value) => (1 - gain) * value);
  const [fromLeftOver, fromExpected] = [leftOver, expected].map((guess) => residuals(gauged, guess));
  const length = Math.ceil(gauged.length / STRETCHES);
  return Array.from({ length: STRETCHES }, (_, i) => i * length).some((start) => {
    const [near, far] = [fromLeftOver, fromExpected].map((errors) =>
      rootMeanSquare(errors.subarray(start, start + length)),
    );
    // A stretch where little drift was expected shows nothing either way.
    return near < far / 2 && far > (gain * rootMeanSquare(expected)) / 2;
  });
}

/** Learning from what compensation left over, as if it were the whole error, would undo the compensation. */
export async function refuseUnaccountedOffsets(
  table: Table,
  settings: CompensateSettings,
  { store }: TrainingContext,
): Promise<void> {
  const unaccounted = settings.targets.filter((name) => !table.names.includes(settings.ruleFor(name).appliedColumn));
  const sender = store && senderFile(store.folder).read();
  if (!sender || unaccounted.length === 0 || table.names.includes(RUN_FIELD)) return;
  const model = await store.active();
  if (!(model instanceof CompensationModel)) return;
  const comparisons = await model.compare(table, settings).catch((error: unknown) => {
    // A log with other columns than the active model's cannot be checked against it.
    if (hasCode(error, 'bad-table') || hasCode(error, 'bad-value')) return [];
    throw error;
  });
  for (const { target, truth, predicted } of comparisons) {
    if (!target.learnable || !unaccounted.includes(target.name) || !looksCompensated(truth, predicted, sender.gain))
      continue;
    throw new MachiningError(
      'refused',
      `'${target.name}' seems to have been gauged while offsets were in force, and learning from it would undo them. ` +
        `Add the column '${settings.ruleFor(target.name).appliedColumn}' with the offset applied in each row (0 for none).`,
    );
  }
}
