import { filesByClass } from '../class-folders';
import { MachiningError, messageOf, mustBe } from '../errors';
import { isRecord } from '../values';

export interface LabelledPicture {
  /** In any form that `openPicture` takes. */
  picture: unknown;
  /** Absent for a picture that was given no class. */
  label: string | undefined;
  /** What a report calls it. */
  name: string;
}

/** What cameras and people leave beside pictures. */
const NOTES = /\.(txt|csv|json|xml|log)$/i;

export function labelOf(given: unknown): string | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given === 'string' || typeof given === 'number') return String(given).trim() || undefined;
  throw mustBe('bad-value', "A picture's label", 'the name of a class', given);
}

export function picturesInFolder(folder: string): LabelledPicture[] {
  try {
    return filesByClass(folder)
      .filter(({ name }) => !NOTES.test(name))
      .map(({ filename, label, name }) => ({ picture: { filename }, label, name }));
  } catch (error) {
    throw new MachiningError('bad-picture', `The folder of pictures cannot be read (${messageOf(error)}).`);
  }
}

function entryOf(entry: unknown, i: number): LabelledPicture {
  const { picture, label, name } =
    isRecord(entry) && 'picture' in entry ? entry : { picture: entry, label: '', name: '' };
  return { picture, label: labelOf(label), name: typeof name === 'string' && name ? name : `picture ${i + 1}` };
}

/** `source` is a folder, or a list of pictures or of `{picture, label}`. */
export function listPictures(source: unknown): LabelledPicture[] {
  const folder = isRecord(source) ? source.filename : source;
  if (typeof folder !== 'string' && !Array.isArray(source)) {
    throw mustBe('bad-picture', 'The pictures', 'a folder, or a list of {picture, label}', source);
  }
  const pictures = Array.isArray(source) ? source.map(entryOf) : picturesInFolder(String(folder));
  if (pictures.length > 0) return pictures;
  throw new MachiningError(
    'too-little-data',
    'There are no pictures. Name a folder in msg.filename, with a subfolder for each class, or gather some with learn.',
  );
}
