import { join } from 'node:path';
import type { Config } from '../settings';
import { JsonFile } from '../store/json-file';
import { YieldWatch, type Line } from './yield-watch';

const SAVE_WITHIN_MS = 1000;

/** A watch that outlasts a restart. A fast line would wear out a memory card if every part were written. */
export class StoredWatch extends YieldWatch {
  private readonly file: JsonFile<{ lines: Line[] }>;
  private timer: NodeJS.Timeout | undefined;
  private saving: Promise<unknown> = Promise.resolve();

  constructor(
    config: Config,
    folder: string,
    private readonly onError: (error: unknown) => void,
  ) {
    super(config);
    this.file = new JsonFile(join(folder, 'yield.json'));
    this.lines = this.file.read()?.lines ?? [];
  }

  saveSoon(): void {
    this.timer ??= setTimeout(() => void this.saveNow(), SAVE_WITHIN_MS);
  }

  async saveNow(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    await (this.saving = this.file.write({ lines: this.lines }).catch(this.onError));
  }

  async close(): Promise<void> {
    await (this.timer ? this.saveNow() : this.saving);
  }
}
