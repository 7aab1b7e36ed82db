import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';

export interface ClassFile {
  filename: string;
  /** Its path within the folder. */
  name: string;
  /** The subfolder that it lies in, if any. */
  label: string | undefined;
}

/** What file managers and office programs leave beside data. */
const CLUTTER = /(^|[\\/])(\.|~\$|__MACOSX|@eaDir)|\.(db|ini|md)$/i;
/** Counts 9 before 10, so that files stay in the order in which they were made. */
const NATURAL = new Intl.Collator('en', { numeric: true });

export const filesByClass = (folder: string): ClassFile[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !CLUTTER.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    .sort(NATURAL.compare)
    .map((name) => ({
      filename: join(folder, name),
      name,
      label: (name.includes(sep) && name.split(sep)[0].trim()) || undefined,
    }));
