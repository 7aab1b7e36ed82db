import { readFileSync } from 'node:fs';
import { hasCode, MachiningError, messageOf } from '../errors';
import { fromJson, toJson } from './typed-json';
import { writeWhole } from './whole-file';

const FORMAT = 1;

/** A small piece of state that is replaced whole, so a crash leaves the old or the new. */
export class JsonFile<Data extends object> {
  constructor(readonly path: string) {}

  read(): Data | undefined {
    try {
      const { format, ...data } = fromJson(readFileSync(this.path, 'utf8')) as { format: number };
      if (format !== FORMAT) throw new Error(`it has format ${format}, and this release reads format ${FORMAT}`);
      return data as Data;
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return undefined;
      throw new MachiningError('bad-state', `${this.path} cannot be read (${messageOf(error)}). Restore or remove it.`);
    }
  }

  async write(data: Data): Promise<void> {
    await writeWhole(this.path, toJson({ format: FORMAT, ...data }));
  }
}
