// Where a message has its pictures.
import { mustBe } from '../../lib/errors';
import { channelsOf, isFileName } from '../../lib/pictures/picture-input';
import type { PictureRequest } from '../../lib/tasks/inspect-image/station';
import type { Data } from '../../lib/tasks/task';
import { isRecord } from '../../lib/values';
import { fileIn, type Message } from '../shared/message-data';
import type { Locate } from '../shared/paths';

/** What an inject node or a trigger sends. */
const isTrigger = (payload: unknown) => !payload || typeof payload === 'number' || payload === true;

/** A picture or a `{picture, label}`, with the path of any file that it names made whole. */
function located(given: unknown, locate: Locate): unknown {
  if (typeof given === 'string') return isFileName(given.trim()) ? { filename: locate(given.trim()) } : given;
  if (!isRecord(given)) return given;
  if ('picture' in given) return { ...given, picture: located(given.picture, locate) };
  return typeof given.filename === 'string' ? { ...given, filename: locate(given.filename) } : given;
}

export function pictureIn(msg: Message, locate: Locate): Pick<PictureRequest, 'picture' | 'label'> {
  const { label, width, height } = msg;
  const payload = located(msg.payload, locate);
  if (isRecord(payload) && 'picture' in payload) return { picture: payload.picture, label: payload.label ?? label };
  if (isTrigger(payload)) return { picture: fileIn(msg) ?? payload, label };
  return { picture: channelsOf(payload, width, height) ? { data: payload, width, height } : payload, label };
}

export function picturesIn(msg: Message, locate: Locate): Data | undefined {
  const { payload } = msg;
  if (Array.isArray(payload)) return { source: payload.map((entry) => located(entry, locate)) };
  const folder = fileIn(msg) ?? (typeof payload === 'string' && payload ? { filename: locate(payload) } : undefined);
  if (folder) return { source: folder };
  if (!(payload instanceof Uint8Array)) return undefined;
  throw mustBe(
    'bad-picture',
    'msg.payload',
    'a list of {picture, label} (one picture needs the command learn)',
    payload,
  );
}
