import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

/** A file of JSON lines. An entry is with the operating system when `append` returns, so a crash cannot lose it. */
export class LineLog<Entry> {
  private file: number | undefined;
  private size = 0;
  private mayEndMidLine = false;

  constructor(readonly path: string) {}

  private open(): number {
    if (this.file === undefined) {
      mkdirSync(dirname(this.path), { recursive: true });
      this.file = openSync(this.path, 'a+');
      this.size = fstatSync(this.file).size;
      const last = Buffer.from('\n');
      if (this.size > 0) readSync(this.file, last, 0, 1, this.size - 1);
      this.mayEndMidLine = last.toString() !== '\n';
    }
    return this.file;
  }

  get bytes(): number {
    this.open();
    return this.size;
  }

  append(entry: Entry): void {
    const file = this.open();
    const line = Buffer.from(`${this.mayEndMidLine ? '\n' : ''}${JSON.stringify(entry)}\n`);
    // A full disk can take part of a line, which must not spoil the next one.
    this.mayEndMidLine = true;
    writeFileSync(file, line);
    this.mayEndMidLine = false;
    this.size += line.length;
  }

  /** Entries from the newest back. A line that a power cut tore is undefined. */
  *newestFirst(): Generator<Entry | undefined> {
    const text = existsSync(this.path) ? readFileSync(this.path, 'utf8') : '';
    for (const line of text.split('\n').reverse()) if (line) yield parseLine(line) as Entry | undefined;
  }

  moveTo(path: string): void {
    this.close();
    renameSync(this.path, path);
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
