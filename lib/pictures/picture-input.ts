// The forms in which cameras and flows hand over a picture.
import { readFile } from 'node:fs/promises';
import { MachiningError, messageOf, mustBe } from '../errors';
import { isRecord } from '../values';

export interface RawPixels {
  data: Uint8Array;
  width: number;
  height: number;
  channels: 1 | 2 | 3 | 4;
}

/** A picture file's bytes, or pixels without a file round them. */
export type PictureData = Buffer | RawPixels;

const FORMS = 'a Buffer, base64 text, a data URL, a file name, or {data, width, height}';
const LONGEST_PATH = 4096;

const isBytes = (value: unknown): value is Uint8Array | Uint8ClampedArray =>
  value instanceof Uint8Array || value instanceof Uint8ClampedArray;

const asBuffer = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => Buffer.from(buffer, byteOffset, byteLength);

/** How many bytes each pixel has, if the data is exactly a picture of this size. */
export function channelsOf(data: unknown, width: unknown, height: unknown): RawPixels['channels'] | undefined {
  if (!isBytes(data) || ![width, height].every((side) => Number.isInteger(Number(side)) && Number(side) > 0)) return;
  return ([1, 2, 3, 4] as const).find((channels) => data.length === Number(width) * Number(height) * channels);
}

function rawPixels({ data, width, height }: Record<string, unknown>): RawPixels {
  const channels = channelsOf(data, width, height);
  if (channels && isBytes(data))
    return { data: asBuffer(data), width: Number(width), height: Number(height), channels };
  const expected = `1 to 4 bytes for each of width × height pixels (${Number(width)} × ${Number(height)})`;
  throw mustBe('bad-picture', "A raw picture's data", expected, data);
}

const fileBytes = (filename: string) =>
  readFile(filename).catch((error: unknown) => {
    throw new MachiningError('bad-picture', `The picture cannot be read (${messageOf(error)}).`);
  });

/** Base64 has no dot, and a picture's file name has one. */
export const isFileName = (text: string): boolean => text.length < LONGEST_PATH && /^[^<\n\0]*\.\w+$/.test(text);

function fromText(text: string): Buffer | Promise<Buffer> {
  const base64 = text.replace(/^data:[^,]*;base64,/, '');
  if (base64 && !/[^\w\s+/=-]/.test(base64)) return Buffer.from(base64, 'base64');
  if (isFileName(text)) return fileBytes(text);
  const advice = text.includes('\uFFFD') ? ' (set the node that fetched it to return a binary buffer)' : '';
  throw mustBe('bad-picture', 'The picture', FORMS + advice, text);
}

export async function pictureData(given: unknown): Promise<PictureData> {
  if (isBytes(given)) return asBuffer(given);
  if (typeof given === 'string') return fromText(given.trim());
  if (isRecord(given) && 'width' in given) return rawPixels(given);
  if (isRecord(given) && typeof given.filename === 'string') return fileBytes(given.filename);
  throw mustBe('bad-picture', 'The picture', FORMS, given);
}
