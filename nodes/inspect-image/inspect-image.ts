import type { NodeAPI } from 'node-red';
import { mustBe } from '../../lib/errors';
import { channelsOf } from '../../lib/pictures/picture-input';
import type { PictureRequest } from '../../lib/tasks/inspect-image/station';
import type { Data } from '../../lib/tasks/task';
import { isRecord } from '../../lib/values';
import { fileIn, type Message } from '../shared/message-data';
import { registerTaskNode, type Handler } from '../shared/task-node';

/** What an inject node or a trigger sends. */
const isTrigger = (payload: unknown) => !payload || typeof payload === 'number' || payload === true;

function pictureIn(msg: Message): Pick<PictureRequest, 'picture' | 'label'> {
  const { payload, label, width, height } = msg;
  if (isRecord(payload) && 'picture' in payload) return { picture: payload.picture, label: payload.label ?? label };
  if (isTrigger(payload)) return { picture: fileIn(msg) ?? payload, label };
  return { picture: channelsOf(payload, width, height) ? { data: payload, width, height } : payload, label };
}

const onePicture: Handler = (client, msg, command) => {
  const request: PictureRequest = { ...pictureIn(msg), topic: String(msg.topic), heatMap: msg.heatMap === true };
  const reset = Boolean(msg.reset);
  const onlyResets = reset && !request.picture && command === 'predict';
  return client.ask({ command, payload: onlyResets ? undefined : request, reset, receivedAt: Date.now() });
};

function picturesIn(msg: Message): Data | undefined {
  const { payload } = msg;
  if (Array.isArray(payload)) return { source: payload };
  const folder = fileIn(msg) ?? (typeof payload === 'string' && payload ? { filename: payload } : undefined);
  if (folder) return { source: folder };
  if (!(payload instanceof Uint8Array)) return undefined;
  throw mustBe(
    'bad-picture',
    'msg.payload',
    'a list of {picture, label} (one picture needs the command learn)',
    payload,
  );
}

const manyPictures: Handler = (client, msg, command) => client.runJob({ command, data: picturesIn(msg) });

export = (RED: NodeAPI): void =>
  registerTaskNode(
    RED,
    'inspect-image',
    { predict: onePicture, learn: onePicture, train: manyPictures, evaluate: manyPictures },
    { takes: 'pictures' },
  );
