import { statSync } from 'node:fs';
import { join } from 'node:path';
import { MachiningError } from '../errors';
import type { Row } from '../values';
import { LineLog } from './line-log';

const MAX_MEGABYTES = 200;

/** The records that `learn` has gathered for one model. */
export class TrainingSet {
  private readonly log: LineLog<Row>;

  constructor(modelFolder: string) {
    this.log = new LineLog(join(modelFolder, 'training-set.jsonl'));
  }

  /** Gives the last row. */
  add(rows: Row[]): Row {
    try {
      if (this.log.bytes >= MAX_MEGABYTES * 2 ** 20) {
        throw new MachiningError(
          'too-large',
          `The training set has reached ${MAX_MEGABYTES} MB. Move ${this.log.path} away.`,
        );
      }
      for (const row of rows) this.log.append(row);
      return rows[rows.length - 1];
    } finally {
      // Left closed, so that a user can move the file away at any time.
      this.log.close();
    }
  }

  /** It changes whenever the set does. */
  get stamp(): string {
    const file = statSync(this.log.path, { throwIfNoEntry: false });
    return `${file?.size} ${file?.mtimeMs}`;
  }

  get rows(): Row[] {
    return [...this.log.newestFirst()].filter((row) => row !== undefined).reverse();
  }

  /** Refuses an empty set. */
  read(): Row[] {
    const { rows } = this;
    if (rows.length > 0) return rows;
    throw new MachiningError(
      'too-little-data',
      'There is nothing to learn from. Put a table in msg.payload, name a file in msg.filename, or gather records with learn.',
    );
  }
}

export const gatheredRows = (modelFolder: string): { source: Row[] } => ({
  source: new TrainingSet(modelFolder).read(),
});
