import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { MachiningError, messageOf, mustBe } from '../errors';
import { isRecord } from '../table/cells';

export interface LabelledPicture {
  /** In any form that `openPicture` takes. */
  picture: unknown;
  /** Absent for a picture that was given no class. */
  label: string | undefined;
  /** What a report calls it. */
  name: string;
}

/** What file managers and cameras leave beside pictures. */
const CLUTTER = /(^|[\\/])(\.|__MACOSX|@eaDir)|\.(db|ini|txt|csv|json|xml|log|md)$/i;
/** Counts 9 before 10, so that pictures stay in the order in which they were taken. */
const NATURAL = new Intl.Collator('en', { numeric: true });

export function labelOf(given: unknown): string | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given === 'string' || typeof given === 'number') return String(given).trim() || undefined;
  throw mustBe('bad-value', "A picture's label", 'the name of a class', given);
}

/** The subfolder that a picture lies in names its class. */
export function picturesInFolder(folder: string): LabelledPicture[] {
  try {
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => !CLUTTER.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
      .sort(NATURAL.compare)
      .map((name) => ({
        picture: { filename: join(folder, name) },
        label: name.includes(sep) ? labelOf(name.split(sep)[0]) : undefined,
        name,
      }));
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
