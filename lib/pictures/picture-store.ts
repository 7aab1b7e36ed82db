import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../store/whole-file';
import { MachiningError } from '../errors';
import { segment } from '../store/folders';
import type { Picture } from './picture';

/** Only files named like this are counted or deleted, so a user's own files in the folder are safe. */
const OWN_NAME = /\d{8}T\d{9}Z-[0-9a-f]{8}\.\w+$/;
const STAMP_LENGTH = 19;

/** A folder of limited size, with a subfolder for each label. */
export class PictureStore {
  /** Oldest first. */
  private files: { path: string; bytes: number }[] | undefined;
  private lastTime = 0;

  constructor(
    private readonly folder: string,
    private readonly megabytes: number,
    private readonly whenFull: 'delete-oldest' | 'refuse',
  ) {}

  private scan(): { path: string; bytes: number }[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder, { recursive: true, encoding: 'utf8' }) : [];
    const stamped = names.flatMap((name) => {
      const stamp = OWN_NAME.exec(name)?.[0].slice(0, STAMP_LENGTH);
      return stamp ? { stamp, path: join(this.folder, name) } : [];
    });
    return stamped
      .sort((a, b) => a.stamp.localeCompare(b.stamp))
      .map(({ path }) => ({ path, bytes: statSync(path).size }));
  }

  private makeRoom(bytes: number): { path: string; bytes: number }[] {
    const excess = (files: { bytes: number }[]) =>
      files.reduce((total, file) => total + file.bytes, bytes) - this.megabytes * 2 ** 20;
    // A person may have moved files away since the last look.
    if (!this.files || (this.whenFull === 'refuse' && excess(this.files) > 0)) this.files = this.scan();
    let over = excess(this.files);
    if (over > 0 && (this.whenFull === 'refuse' || excess([]) > 0)) {
      throw new MachiningError('too-large', `${this.folder} has no room within its ${this.megabytes} MB.`);
    }
    while (over > 0) {
      const [oldest] = this.files.splice(0, 1);
      rmSync(oldest.path, { force: true });
      over -= oldest.bytes;
    }
    return this.files;
  }

  /** Gives the new file's path. */
  async add(picture: Picture, label: string, time: number): Promise<string> {
    const { bytes, extension } = await picture.toFile();
    const files = this.makeRoom(bytes.length);
    // No two share a millisecond, so names sort in the order of arrival.
    this.lastTime = Math.max(time, this.lastTime + 1);
    const stamp = new Date(this.lastTime).toISOString().replace(/[-:.]/g, '');
    const path = join(this.folder, segment(label), `${stamp}-${randomBytes(4).toString('hex')}.${extension}`);
    await writeWhole(path, bytes);
    files.push({ path, bytes: bytes.length });
    return path;
  }
}
