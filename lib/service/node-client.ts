import { serialize } from 'node:v8';
import type { Pool } from 'workerpool';
import { hasCode, MachiningError, messageOf } from '../errors';
import { SettingsReader } from '../settings';
import { REPORT, type Output, type Request } from '../tasks/task';
import { Lane } from './lane';
import { packLists, unpackLists } from './long-lists';
import {
  checkModelSize,
  NOT_OPEN,
  type Job,
  type JobResult,
  type NodeSpec,
  type Readiness,
  type Reply,
} from './protocol';
import { tidyUpSoon } from './tidy-up';
import { callJob, callLive, livePools, type LeasedPool } from './workers';

export interface Result {
  outputs: Output[];
  onnx?: Uint8Array;
  collecting?: string;
}

export interface Listener {
  progress(done: number): void;
  /** Another node has changed the active version. */
  modelChanged(): void;
  /** Outputs that no message asked for, such as a read-back that never came. */
  unprompted(outcome: Promise<Result>): void;
}

/** A request of more bytes counts as several, so that the queue's memory is bounded too. */
const QUEUES = {
  records: { most: 10_000, bytes: 4e6 },
  pictures: { most: 100, bytes: 4e6 },
  signals: { most: 10_000, bytes: 4e4 },
  searches: { most: 10_000, bytes: 4e4 },
};
const MAX_JOBS_WAITING = 16;
/** A job runs at low priority, and some of its steps are long, so it may be silent for so many timeouts. */
const JOB_PATIENCE = 30;

const clients = new Set<NodeClient>();

/** A deployed node's side of the workers. Answers keep their order, and a record never waits for a training. */
export class NodeClient {
  private readonly lease: LeasedPool;
  private readonly workers: Pool;
  private readonly answers: Lane;
  private readonly jobs = new Lane(MAX_JOBS_WAITING, 'slow commands');
  private readonly closing = new AbortController();
  /** Jobs that are running or waiting. */
  private readonly unfinished = new Set<{ trains: boolean; controller: AbortController }>();
  private alarm: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(
    private readonly spec: NodeSpec,
    private readonly listener: Listener,
  ) {
    const maxWaiting = new SettingsReader(spec.config).number('maxWaiting', { min: 1, max: 10_000, whole: true });
    this.answers = new Lane(maxWaiting ?? QUEUES[spec.takes].most, 'messages');
    this.lease = livePools[spec.takes];
    this.workers = this.lease.acquire();
    clients.add(this);
    if (!spec.isForm) tidyUpSoon(spec.folder);
  }

  /** Every node that names this node's model, itself included. */
  private get sharers(): NodeClient[] {
    const { folder, task, model } = this.spec;
    return [...clients].filter(({ spec }) => spec.folder === folder && spec.task === task && spec.model === model);
  }

  private readonly tidyAfter = (error: unknown): never => {
    if (hasCode(error, 'worker') || hasCode(error, 'cancelled')) tidyUpSoon(this.spec.folder);
    throw error;
  };

  private call<Value>(method: string, args: unknown[]): Promise<Value> {
    return callLive<Value>(this.workers, method, args, this.spec.timeoutMs).catch(this.tidyAfter);
  }

  private async live<Value>(method: string, ...args: unknown[]): Promise<Value> {
    const { spec } = this;
    this.closing.signal.throwIfAborted();
    const value = await this.call<Value | typeof NOT_OPEN>(method, [spec.id, ...args]);
    if (value !== NOT_OPEN) return value;
    this.closing.signal.throwIfAborted();
    await this.call('open', [spec]);
    return this.live(method, ...args);
  }

  private async reply(method: string, ...args: unknown[]): Promise<Result> {
    const { outputs, wakeAt, modelChanged, collecting } = await this.live<Reply>(method, ...args);
    if (wakeAt !== this.alarm?.at) this.setAlarm(wakeAt);
    if (modelChanged) for (const other of this.sharers) if (other !== this) other.listener.modelChanged();
    return { outputs, collecting };
  }

  private setAlarm(at: number | undefined): void {
    clearTimeout(this.alarm?.timer);
    const wake = async () => {
      this.alarm = undefined;
      return this.ask({ command: 'wake', receivedAt: Date.now() });
    };
    const wanted = at !== undefined && !this.closing.signal.aborted;
    this.alarm = wanted
      ? { at, timer: setTimeout(() => this.listener.unprompted(wake()), at - Date.now()) }
      : undefined;
  }

  /** Checks the settings and loads the model. */
  start(): Promise<Readiness> {
    return this.answers.run(() => this.live('warmUp'), 0);
  }

  /** A quick command. The request is copied at once, since a flow may reuse its payload. */
  ask(request: Request): Promise<Result> {
    const { takes } = this.spec;
    let copy: string | Buffer;
    try {
      copy = takes === 'pictures' || takes === 'signals' ? serialize(request) : JSON.stringify(request);
    } catch (error) {
      throw new MachiningError('bad-record', `The payload is not plain data (${messageOf(error).split('\n')[0]}).`);
    }
    return this.answers.run(() => this.reply('handle', copy), Math.ceil(copy.length / QUEUES[takes].bytes));
  }

  private async perform(job: Job, signal: AbortSignal): Promise<Result> {
    const packed = await packLists(job).catch((error: unknown) => {
      throw new MachiningError('bad-table', `The rows are not plain data (${messageOf(error)}).`);
    });
    const result = await unpackLists(
      await callJob<JobResult>([this.spec, packed], signal, JOB_PATIENCE * this.spec.timeoutMs, (done) =>
        this.listener.progress(done),
      ).catch(this.tidyAfter),
    );
    signal.throwIfAborted();
    if (!('version' in result)) return result;
    // Pressing Train in a form must not change what a running flow answers.
    const waits = this.spec.isForm && this.sharers.some(({ spec }) => !spec.isForm);
    return this.reply('offer', { ...result, waits });
  }

  /** Runs jobs in a lane once `before` is over. They can be cancelled from now on, even while they wait. */
  private async queue(lane: Lane, before: Promise<unknown>, jobs: Job[]): Promise<Result> {
    const entry = { trains: jobs[0].command === 'train', controller: new AbortController() };
    const { signal } = entry.controller;
    this.unfinished.add(entry);
    try {
      return await lane.run(async () => {
        await before;
        const results: Result[] = [];
        for (const job of jobs) results.push(await this.perform(job, signal));
        return { ...results[0], outputs: results.flatMap(({ outputs }) => outputs) };
      });
    } finally {
      this.unfinished.delete(entry);
    }
  }

  /** A slow command that reports. It starts after the messages before it, so `train` sees every earlier `learn`. */
  runJob(job: Job): Promise<Result> {
    checkModelSize(job.payload?.length ?? 0);
    return this.queue(this.jobs, this.answers.drained, [job]);
  }

  /** Slow commands whose outputs are answers, and so keep their place among the other answers. */
  answerByJobs(jobs: Job[]): Promise<Result> {
    return this.queue(this.answers, this.jobs.drained, jobs);
  }

  cancel(): Result {
    const stopped = this.sharers.flatMap(({ unfinished }) => [...unfinished]).filter(({ trains }) => trains);
    for (const { controller } of stopped)
      controller.abort(new MachiningError('cancelled', 'The training was cancelled.'));
    const summary = stopped.length > 0 ? 'The training was cancelled.' : 'No training was running.';
    return { outputs: [{ port: REPORT, payload: { summary, cancelled: stopped.length } }] };
  }

  async close(): Promise<void> {
    this.closing.abort(new MachiningError('cancelled', 'The node was stopped or redeployed before it could answer.'));
    for (const { controller } of this.unfinished) controller.abort(this.closing.signal.reason);
    clients.delete(this);
    this.setAlarm(undefined);
    await Promise.all([this.answers.drained, this.jobs.drained]);
    await this.call('close', [this.spec.id]).finally(() => this.lease.release());
  }
}
