import { hash } from 'node:crypto';
import { MachiningError, messageOf, mustBe } from '../errors';
import type { Report } from '../results';
import { findTask, TASK_NAMES } from '../tasks/registry';
import { flag, list, number, object, satisfying, text } from '../store/shape';
import { fromJson, toJson } from '../store/typed-json';

const FORMAT = 1;
const MARK = 'machining-model';
const HEADER = new RegExp(`^${MARK} (\\d+)(?: ([0-9a-f]{64})\n)?`);

export interface SavedModel {
  task: string;
  trainedAt: string;
  report: Report;
  /** All that prediction needs. Only its task knows its shape. */
  state: unknown;
  plots?: object;
}

export const checksumOf = (bytes: Uint8Array): string => hash('sha256', bytes);

export function encodeModel(model: SavedModel): Buffer {
  const body = Buffer.from(toJson(model));
  return Buffer.concat([Buffer.from(`${MARK} ${FORMAT} ${checksumOf(body)}\n`), body]);
}

const refusal = (message: string) => new MachiningError('bad-model', message);

/** Versions are put in order by comparing these as text. */
const isTimestamp = (value: unknown) => typeof value === 'string' && new Date(value).toJSON() === value;

const ENVELOPE = object<Omit<SavedModel, 'state' | 'plots'>>({
  task: text,
  trainedAt: satisfying(isTimestamp),
  report: object({
    summary: text,
    method: text,
    engine: text,
    learnable: flag,
    rows: object({ read: number, used: number, skipped: list(object({ reason: text, count: number })) }),
    validation: text,
  }),
});

function checkedBody(bytes: Buffer): Buffer {
  const start = bytes.toString('latin1', 0, 128);
  if (!start.startsWith(MARK)) throw refusal('This is not a model file of this package.');
  const [header = '', format, checksum] = HEADER.exec(start) ?? [];
  if (Number(format) > FORMAT)
    throw refusal(`The model has format ${format}; this release reads ${FORMAT}. Upgrade it.`);
  const body = bytes.subarray(header.length);
  if (Number(format) !== FORMAT || checksumOf(body) !== checksum)
    throw refusal('The model file is damaged or cut short.');
  return body;
}

function parsed(body: Buffer): unknown {
  try {
    return fromJson(body.toString());
  } catch (error) {
    throw refusal(`The model file is damaged: its JSON cannot be read (${messageOf(error)}).`);
  }
}

const malformed = (path: string[]) =>
  refusal(`The model file is damaged: ${path.join('.') || 'its content'} is missing or malformed.`);

/** A right checksum shows only that nothing changed on the way, so the content is checked too. */
export function decodeModel(data: unknown, task?: string): SavedModel {
  // MQTT and file nodes hand over text unless they are told otherwise.
  const bytes = typeof data === 'string' || data instanceof Uint8Array ? Buffer.from(data) : undefined;
  if (!bytes) throw mustBe('bad-model', 'A model', 'the Buffer that export gave', data);
  const model = parsed(checkedBody(bytes)) as SavedModel;
  const flaw = ENVELOPE.flawIn(model);
  if (flaw) throw malformed(flaw);
  if (task && model.task !== task) throw refusal(`The model is for ${model.task}, not ${task}.`);
  if (!TASK_NAMES.includes(model.task))
    throw refusal(`The model is for ${model.task}, which this release does not have.`);
  const stateFlaw = findTask(model.task).stateShape.flawIn(model.state);
  if (stateFlaw) throw malformed(['state', ...stateFlaw]);
  return model;
}
