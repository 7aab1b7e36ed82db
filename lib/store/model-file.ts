import { createHash } from 'node:crypto';
import { MachiningError, mustBe } from '../errors';
import type { Report } from '../tasks/task';
import { fromJson, toJson } from './typed-json';

const FORMAT = 1;
const HEADER = /^machining-model (\d+) ([0-9a-f]{64})\n/;

export interface SavedModel {
  task: string;
  trainedAt: string;
  report: Report;
  /** All that prediction needs. Only its task knows its shape. */
  state: unknown;
  plots?: object;
}

export const checksumOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

export function encodeModel(model: SavedModel): Buffer {
  const body = Buffer.from(toJson(model));
  return Buffer.concat([Buffer.from(`machining-model ${FORMAT} ${checksumOf(body)}\n`), body]);
}

export function decodeModel(data: unknown, task?: string): SavedModel {
  // MQTT and file nodes hand over text unless they are told otherwise.
  const bytes = typeof data === 'string' || data instanceof Uint8Array ? Buffer.from(data) : undefined;
  if (!bytes) throw mustBe('bad-model', 'A model', 'the Buffer that export gave', data);
  const header = HEADER.exec(bytes.toString('latin1', 0, 128));
  if (!header) throw new MachiningError('bad-model', 'This is not a model file of this package.');
  if (Number(header[1]) !== FORMAT) {
    throw new MachiningError(
      'bad-model',
      `The model has format ${header[1]}; this release reads ${FORMAT}. Upgrade it.`,
    );
  }
  const body = bytes.subarray(header[0].length);
  if (checksumOf(body) !== header[2]) throw new MachiningError('bad-model', 'The model file is damaged or cut short.');
  const model = fromJson(body.toString()) as SavedModel;
  if (task && model.task !== task)
    throw new MachiningError('bad-model', `The model is for ${model.task}, not ${task}.`);
  return model;
}
