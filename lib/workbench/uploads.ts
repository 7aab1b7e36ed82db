// The files that one node's form has uploaded. They stream to disk, and stay inside the model folder.
import { mkdir, readdir, rm, stat, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { MachiningError, mustBe } from '../errors';
import { segment } from '../store/folders';
import { writeWhole } from '../store/whole-file';

export const MOST_MEGABYTES = 500;
const MOST_FILES = 20_000;
/** Models and offsets still have to be saved. */
const KEPT_FREE_MEGABYTES = 200;

/** `data` is learned from and kept. `passing` is a picture to try or a model to import. */
export const AREAS = ['data', 'passing'] as const;

/** A file's name, within at most one folder. Names stay readable, since a folder's is a class. */
function safeName(name: string): string[] {
  const parts = name.split('/').map((part) => part.replace(/[\\:*?"<>|\p{Cc}]/gu, '_').replace(/[. ]+$/, ''));
  if (parts.length <= 2 && parts.every((part) => part !== '' && Buffer.byteLength(part) <= 200)) return parts;
  throw mustBe('bad-value', "A file's name", 'short, and within at most one folder', name);
}

export class Uploads {
  readonly folder: string;

  constructor(root: string, nodeId: string, area: (typeof AREAS)[number]) {
    this.folder = join(root, 'uploads', segment(nodeId), area);
  }

  /** `bytes` is the length that the request has stated, beyond which the HTTP server passes nothing on. */
  async add(name: string, bytes: number, content: Readable): Promise<void> {
    const path = join(this.folder, ...safeName(name));
    if (!(bytes <= MOST_MEGABYTES * 1e6)) {
      throw new MachiningError(
        'too-large',
        `An upload must state its length, of up to ${MOST_MEGABYTES} MB. Name a larger file by its path.`,
      );
    }
    await mkdir(dirname(path), { recursive: true });
    const { bavail, bsize } = await statfs(this.folder);
    if (bavail * bsize - bytes < KEPT_FREE_MEGABYTES * 1e6 || (await readdir(dirname(path))).length >= MOST_FILES) {
      const message = `There is no room for '${name}'. Uploads leave ${KEPT_FREE_MEGABYTES} MB free, and a class may have ${MOST_FILES} files.`;
      throw new MachiningError('too-large', message);
    }
    await writeWhole(path, content);
  }

  /** Keeps only the file of this name, if one is given. */
  async clear(kept?: string): Promise<void> {
    for (const name of await this.names()) {
      if (kept === undefined || name !== safeName(kept)[0])
        await rm(join(this.folder, name), { recursive: true, force: true });
    }
  }

  private names(): Promise<string[]> {
    return readdir(this.folder).catch(() => []);
  }

  /** The one file, or else the folder. Undefined if nothing was uploaded. */
  async source(isFolder = false): Promise<string | undefined> {
    const names = (await this.names()).filter((name) => !name.startsWith('.'));
    if (names.length === 0) return undefined;
    const first = join(this.folder, names[0]);
    return isFolder || names.length > 1 || (await stat(first)).isDirectory() ? this.folder : first;
  }
}
