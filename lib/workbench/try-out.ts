// Answers one record as the node would, on a copy of what the node remembers, so that nothing is changed or sent.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { MachiningError } from '../errors';
import type { NodeSpec } from '../service/protocol';
import { SharedModel } from '../models/shared-model';
import { SettingsReader } from '../settings';
import { nodeFolder } from '../store/folders';
import { temporaryPathIn } from '../store/whole-file';
import { readTable } from '../table/read-table';
import type { CommonSettings } from '../tasks/common-settings';
import { findTask } from '../tasks/registry';
import type { Trial } from './answers';

export interface Question {
  version: number;
  command: 'predict' | 'recommend';
  record?: unknown;
  /** A picture, or a table of samples. */
  filename?: string;
}

async function payloadOf({ takes }: NodeSpec, { record, filename }: Question, settings: unknown): Promise<unknown> {
  if (!filename) return takes === 'pictures' ? {} : record;
  if (takes === 'pictures') return { picture: { filename }, topic: '', heatMap: true };
  const table = await readTable({ filename }, (settings as CommonSettings).table);
  return Array.from({ length: table.rowCount }, (_, row) => table.row(row));
}

export async function tryOut(spec: NodeSpec, question: Question): Promise<Trial> {
  const task = findTask(spec.task);
  const settings = task.readSettings(new SettingsReader({ ...spec.config, saveRejects: false, listsAre: 'blocks' }));
  const shared = new SharedModel(spec);
  const active = await shared.load(question.version, spec.engine);
  const [own, folder] = [nodeFolder(spec.folder, spec.id), temporaryPathIn(spec.folder)];
  try {
    if (existsSync(own))
      cpSync(own, folder, { recursive: true, filter: (path) => path === own || /\.jsonl?$/.test(path) });
    const place = { nodeId: spec.id, folder, modelFolder: shared.store.folder, now: Date.now, isTrial: true };
    const station = task.openStation(settings, place);
    try {
      const request = {
        command: question.command,
        payload: await payloadOf(spec, question, settings),
        reset: true,
        receivedAt: Date.now(),
      };
      await station.adopt?.(active);
      station.reset?.(request);
      const answer = (await station.predict(request, active)).at(-1);
      if (!answer) throw new MachiningError('too-little-data', `A window is not full yet (${station.collecting}).`);
      const heatMap = answer.details?.heatMap;
      const shown = Buffer.isBuffer(heatMap) && { heatMap: `data:image/jpeg;base64,${heatMap.toString('base64')}` };
      return { ...answer, details: { ...answer.details, ...shown } };
    } finally {
      await station.close?.();
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
    await active.model.dispose();
  }
}
