import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, MachiningError } from '../errors';
import { JsonFile } from '../store/json-file';
import { checksumOf, decodeModel, type SavedModel } from './model-file';
import { writeWhole } from '../store/whole-file';

export interface VersionSummary {
  version: number;
  trainedAt: string;
  method: string;
  learnable: boolean;
  summary: string;
  checksum: string;
}

export interface Pointers {
  active?: number;
  /** The version that waits for approval. */
  waiting?: number;
  /** When the newest version that could have taken over was trained. */
  newest?: string;
}

/** The versions of one named model. A version never changes once it is written. */
export class ModelStore {
  readonly pointers: JsonFile<Pointers>;

  constructor(
    readonly folder: string,
    private readonly task: string,
  ) {
    this.pointers = new JsonFile(join(folder, 'active.json'));
  }

  private folderOf = (version: number) => join(this.folder, `v${version}`);
  private modelPath = (version: number) => join(this.folderOf(version), 'model');
  private summaryFile = (version: number) => new JsonFile<VersionSummary>(join(this.folderOf(version), 'summary.json'));

  private claimedVersions(): number[] {
    const entries = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return entries.flatMap((entry) => (/^v\d+$/.test(entry) ? Number(entry.slice(1)) : [])).sort((a, b) => a - b);
  }

  /** Making a folder either succeeds or fails, so two trainings never get the same number. */
  private claimVersion(): number {
    mkdirSync(this.folder, { recursive: true });
    for (let version = (this.claimedVersions().at(-1) ?? 0) + 1; ; version++) {
      try {
        mkdirSync(this.folderOf(version));
        return version;
      } catch (error) {
        if (!hasCode(error, 'EEXIST')) throw error;
      }
    }
  }

  /** The summary is written last, so a version without one was never finished. */
  versions(): VersionSummary[] {
    return this.claimedVersions().flatMap((version) => this.summaryFile(version).read() ?? []);
  }

  summary(version: number): VersionSummary {
    const summary = this.summaryFile(version).read();
    if (summary) return summary;
    const known = this.versions().map((entry) => entry.version);
    throw new MachiningError(
      'no-model',
      `There is no version ${version}. The versions are: ${known.join(', ') || 'none'}.`,
    );
  }

  /** A model that arrives again, as a retained MQTT message does, keeps its number. */
  async add(bytes: Buffer, { trainedAt, report }: SavedModel): Promise<number> {
    const checksum = checksumOf(bytes);
    const version = this.versions().find((entry) => entry.checksum === checksum)?.version ?? this.claimVersion();
    await writeWhole(this.modelPath(version), bytes);
    const { method, learnable, summary } = report;
    await this.summaryFile(version).write({ version, trainedAt, method, learnable, summary, checksum });
    return version;
  }

  /** Refuses a version that does not exist. */
  pathOf(version: number): string {
    return this.modelPath(this.summary(version).version);
  }

  /** Its empty folder stays, so that the number, which audit logs name, is never used again. */
  remove(version: number): void {
    const path = this.pathOf(version);
    rmSync(join(this.folderOf(version), 'summary.json'));
    rmSync(path, { force: true });
  }

  read(version: number): { bytes: Buffer; saved: SavedModel } {
    const bytes = readFileSync(this.pathOf(version));
    return { bytes, saved: decodeModel(bytes, this.task) };
  }
}
