// Files that a crash leaves old or new. A temporary file names its process, so that the remains of a crash can be told.
import { hash, randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { hasCode } from '../errors';

const HOST = hash('sha256', hostname()).slice(0, 8);
const TEMPORARY = /^\.tmp-(\w{8})-(\d+)-/;
/** The process of another host cannot be asked, and in a container the same id soon comes again. */
const ABANDONED_MS = 600_000;

const writing = new Map<string, Promise<unknown>>();

export const temporaryPathIn = (folder: string): string => join(folder, `.tmp-${HOST}-${process.pid}-${randomUUID()}`);

async function replace(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  const temporary = temporaryPathIn(dirname(path));
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(temporary, data, { flush: true });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
}

/** Writes to one path keep their order. */
export function writeWhole(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  const written = (writing.get(path) ?? Promise.resolve()).then(() => replace(path, data));
  const over: Promise<unknown> = written.catch(() => {}).then(() => writing.get(path) === over && writing.delete(path));
  writing.set(path, over);
  return written;
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'ESRCH');
  }
}

/** Leaves what a living process is still writing, as two Node-REDs may share the folder. */
export async function removeLeftovers(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const [, host, pid] = TEMPORARY.exec(entry.name) ?? [];
    try {
      if (!host && entry.isDirectory()) await removeLeftovers(path);
      const isLeftover =
        host && ((host === HOST && hasEnded(Number(pid))) || Date.now() - (await stat(path)).mtimeMs > ABANDONED_MS);
      if (isLeftover) await rm(path, { recursive: true, force: true });
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }
}
