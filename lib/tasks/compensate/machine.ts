import { join } from 'node:path';
import { JsonFile } from '../../store/json-file';
import { LineLog } from '../../store/line-log';
import type { Row } from '../../values';
import { newRun, type Run } from './run';
import type { Limits } from './settings';
import type { TargetState } from './state';

/** A value for each target. Read it with `offsetOf`. */
export type Offsets = Record<string, number>;

export const offsetOf = (offsets: Offsets | undefined, target: string): number | undefined =>
  offsets && Object.hasOwn(offsets, target) ? offsets[target] : undefined;

/** The last offsets that passed the guards. */
export interface Position {
  offsets: Offsets;
  wanted: Offsets;
  runId: string;
}

interface Memory {
  /** The number of the newest audit entry. */
  sequence: number;
  sent?: Position;
  run: Run;
  lastSeenAt?: number;
  /** The run's first record, until `learn` has added it to the training set. */
  opening?: { runId: string; row?: Row };
}

type AuditEntry = { sequence: number; at: string; event: string } & Partial<Position>;

/** Seldom, to spare a memory card. History that a crash loses is bridged like any short pause. */
const SAVE_AFTER_MS = 10_000;

/** What one node knows of its machine, kept on disk: limits, the last offsets, the run's history and the audit log. */
export class Machine {
  readonly memory: Memory;
  readonly audit: LineLog<AuditEntry>;
  private readonly memoryFile: JsonFile<Memory>;
  private readonly limitsFile: JsonFile<{ proposed: [string, Limits][] }>;
  private proposed: Map<string, Limits>;
  private saveTimer: NodeJS.Timeout | undefined;
  private isSaving = false;
  private savedRunId: string | undefined;
  private saving: Promise<void> | undefined;

  constructor(
    private readonly folder: string,
    private readonly auditBytes: number,
  ) {
    this.memoryFile = new JsonFile(join(folder, 'machine.json'));
    this.limitsFile = new JsonFile(join(folder, 'limits.json'));
    this.audit = new LineLog(join(folder, 'audit.jsonl'));
    this.memory = this.memoryFile.read() ?? { sequence: 0, run: newRun() };
    this.proposed = new Map(this.limitsFile.read()?.proposed);
    this.catchUpWithAudit();
  }

  /** The memory is saved a moment late, but an offset is logged before it is sent. After a crash the log is right. */
  private catchUpWithAudit(): void {
    const saved = this.memory.sequence;
    for (const entry of this.audit.newestFirst()) {
      if (!entry) continue;
      if (entry.sequence <= saved) return;
      this.memory.sequence = Math.max(this.memory.sequence, entry.sequence);
      const { event, offsets, wanted, runId } = entry;
      if (event === 'sent' && offsets && wanted && runId) {
        this.memory.sent = { offsets: { ...this.memory.sent?.offsets, ...offsets }, wanted, runId };
        return;
      }
    }
  }

  proposedLimits(target: string): Limits | undefined {
    return this.proposed.get(target);
  }

  /** A target keeps the limits of the first model that learned it. */
  async keepFirstProposals(targets: TargetState[]): Promise<void> {
    const fresh = targets.filter(({ name, learnable }) => learnable && !this.proposed.has(name));
    if (fresh.length === 0) return;
    const proposed = [
      ...this.proposed,
      ...fresh.map(({ name, proposedLimits }): [string, Limits] => [name, proposedLimits]),
    ];
    await this.limitsFile.write({ proposed });
    this.proposed = new Map(proposed);
  }

  /** Throws if the entry cannot be written, so that no offset goes out unlogged. */
  log(event: string, now: number, facts: object): void {
    if (this.audit.bytes >= this.auditBytes / 2) this.audit.moveTo(join(this.folder, 'audit.previous.jsonl'));
    this.audit.append({ sequence: ++this.memory.sequence, at: new Date(now).toISOString(), event, ...facts });
  }

  saveSoon(): void {
    // A save that fails is tried again with the next record, and the audit log reports a full disk at once.
    const save = () => void this.save().catch(() => {});
    // A crash must not bring back a run that has ended.
    if (this.memory.run.id !== this.savedRunId && !this.isSaving) save();
    else this.saveTimer ??= setTimeout(save, SAVE_AFTER_MS).unref();
  }

  private save(): Promise<void> {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    this.savedRunId = this.memory.run.id;
    this.isSaving = true;
    return (this.saving = this.memoryFile.write(this.memory).finally(() => (this.isSaving = false)));
  }

  async close(): Promise<void> {
    this.audit.close();
    await (this.saveTimer ? this.save() : this.saving);
  }
}
