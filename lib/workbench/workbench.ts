// What a node's form can do with its model, whether or not the node is deployed.
import { randomUUID } from 'node:crypto';
import { MachiningError, messageOf } from '../errors';
import { NodeClient, type Result } from '../service/node-client';
import type { Job, NodeSpec } from '../service/protocol';
import { callLive, LeasedPool } from '../service/workers';
import { SettingsReader } from '../settings';
import { modelFolder } from '../store/folders';
import { ModelStore } from '../models/model-store';
import type { Failure, Preview, StoredReport, TrainingState, Trial, Version } from './answers';
import type { Question } from './try-out';
import { Uploads } from './uploads';

/** Before this share is done, the pace says little. */
const STEADY = 0.05;

const TIMEOUT_MS = 300_000;

/** It stays while a person is likely to ask again. */
const pool = new LeasedPool(require.resolve('./worker'), { maxWorkers: 2 }, 30_000);

const callWorkbench = <Result>(method: string, args: unknown[]) =>
  callLive<Result>(pool.acquire(), method, args, TIMEOUT_MS).finally(() => pool.release());

/** By model folder. One that has ended stays, so that a form which was closed can still show how. */
const trainings = new Map<string, { state: TrainingState; client: NodeClient }>();

export const failureOf = (error: unknown): Failure => ({
  code: error instanceof Error && 'code' in error ? String(error.code) : 'worker',
  message: messageOf(error),
});

const versionIn = ({ outputs }: Result) => (outputs[0].payload as { version: number }).version;

export class Workbench {
  readonly store: ModelStore;
  readonly data: Uploads;
  readonly passing: Uploads;

  constructor(private readonly spec: NodeSpec) {
    this.store = new ModelStore(modelFolder(spec.folder, spec.task, spec.model), spec.task);
    [this.data, this.passing] = [
      new Uploads(spec.folder, spec.id, 'data'),
      new Uploads(spec.folder, spec.id, 'passing'),
    ];
  }

  /** The path in the form, or else what was uploaded. */
  private async source(): Promise<string | undefined> {
    return new SettingsReader(this.spec.config).text('dataPath') ?? this.data.source(this.spec.takes === 'pictures');
  }

  async preview(rowCount: number): Promise<Preview | null> {
    const source = await this.source();
    return source ? callWorkbench('preview', [this.spec, source, rowCount]) : null;
  }

  private connect(progress: (done: number) => void = () => {}): NodeClient {
    const spec = { ...this.spec, id: randomUUID(), isForm: true };
    return new NodeClient(spec, { progress, modelChanged() {}, unprompted() {} });
  }

  private async through(work: (client: NodeClient) => Promise<Result>, client = this.connect()): Promise<Result> {
    try {
      return await work(client);
    } finally {
      await client.close();
    }
  }

  get training(): TrainingState {
    return trainings.get(this.store.folder)?.state ?? {};
  }

  refuseWhileTraining(): void {
    if (this.training.done !== undefined)
      throw new MachiningError('busy', 'This model is being trained. Wait, or cancel that.');
  }

  /** Returns once it has begun. With neither a path nor an upload, it learns from what `learn` has gathered. */
  async train(onChange: (state: TrainingState) => void): Promise<void> {
    const filename = await this.source();
    this.refuseWhileTraining();
    const started = Date.now();
    const report = (state: TrainingState) => {
      trainings.set(this.store.folder, { state, client });
      onChange(state);
    };
    const client: NodeClient = this.connect((done) =>
      report({ done, secondsLeft: done > STEADY ? ((Date.now() - started) * (1 - done)) / done / 1000 : undefined }),
    );
    report({ done: 0 });
    const job: Job = { command: 'train', data: filename ? { source: { filename } } : undefined };
    void this.through(() => client.runJob(job), client).then(
      (result) => report({ version: versionIn(result) }),
      (error: unknown) => report({ error: failureOf(error) }),
    );
  }

  cancel(): void {
    trainings.get(this.store.folder)?.client.cancel();
  }

  versions(): Version[] {
    const active = this.store.pointers.read()?.active;
    return this.store.versions().map((summary) => ({ ...summary, active: summary.version === active }));
  }

  report(version: number): Promise<StoredReport> {
    return callWorkbench('report', [this.spec, version]);
  }

  async change(command: 'activate' | 'delete', version: number): Promise<void> {
    await this.through((client) => client.ask({ command, payload: version, receivedAt: Date.now() }));
  }

  private async withUpload<Value>(work: (filename: string) => Promise<Value>): Promise<Value> {
    const filename = await this.passing.source();
    if (!filename) throw new MachiningError('bad-value', 'No file was uploaded.');
    return work(filename).finally(() => this.passing.clear());
  }

  async importUpload(): Promise<number> {
    return versionIn(
      await this.withUpload((filename) => this.through((client) => client.runJob({ command: 'import', filename }))),
    );
  }

  /** Without a record, it tries what was just uploaded. */
  tryOut(question: Omit<Question, 'filename'>): Promise<Trial> {
    const ask = (filename?: string) => callWorkbench<Trial>('tryOut', [this.spec, { ...question, filename }]);
    return question.record === undefined ? this.withUpload(ask) : ask();
  }
}
