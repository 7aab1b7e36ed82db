// The child processes that all nodes share. Native engines crash in worker threads, so these are processes.
import { availableParallelism } from 'node:os';
import { pool, type Pool, type WorkerPoolOptions } from 'workerpool';
import { asStorageError, MachiningError, messageOf } from '../errors';
import { clamp } from '../statistics';

/** Long enough to span a deploy, or the gap between two jobs of one message. */
const LINGER_MS = 1500;

/** A pool that ends, and so returns its memory, soon after its last user has let go. */
export class LeasedPool {
  private pool: Pool | undefined;
  private users = 0;
  private linger: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: string,
    private readonly options: WorkerPoolOptions,
    private readonly lingerMs = LINGER_MS,
  ) {}

  acquire(): Pool {
    this.users++;
    clearTimeout(this.linger);
    return (this.pool ??= pool(this.script, { ...this.options, workerType: 'process' }));
  }

  release(): void {
    if (--this.users > 0) return;
    this.linger = setTimeout(() => {
      void this.pool?.terminate(true);
      this.pool = undefined;
    }, this.lingerMs);
  }
}

const livePool = (serialization: 'json' | 'advanced') =>
  new LeasedPool(require.resolve('./live-worker'), { maxWorkers: 1, forkOpts: { serialization } });

/** JSON halves the round trip of a small message. Pictures, signals and jobs carry arrays and Buffers, which need V8's own format. */
export const livePools = {
  records: livePool('json'),
  pictures: livePool('advanced'),
  signals: livePool('advanced'),
  searches: livePool('json'),
};
export const jobPool = new LeasedPool(require.resolve('./job-worker'), {
  maxWorkers: clamp(availableParallelism() - 1, 2, 4),
  workerTerminateTimeout: 100,
  forkOpts: { serialization: 'advanced' },
});

/** An error as it arrives from a worker, or from the pool when the worker is gone. */
function explain(error: unknown): unknown {
  if (error instanceof Error && error.name === 'TimeoutError')
    return new MachiningError('worker', 'The worker process did not answer in time, and was replaced.');
  if (!(error instanceof Error) || error.constructor.name !== 'TerminateError') return asStorageError(error);
  const cause = /signalCode: `(SIG\w+)`/.exec(messageOf(error))?.[1] ?? 'it exited';
  return new MachiningError(
    'worker',
    `The worker process stopped (${cause}) with this message in hand, and was replaced.`,
  );
}

export async function callLive<Result>(
  workers: Pool,
  method: string,
  args: unknown[],
  timeoutMs: number,
): Promise<Result> {
  try {
    return (await workers.exec(method, args).timeout(timeoutMs)) as Result;
  } catch (error) {
    throw explain(error);
  }
}

/** A job may take any time, but is taken for hung after `silenceMs` with no progress. */
export async function callJob<Result>(
  args: unknown[],
  signal: AbortSignal,
  silenceMs: number,
  onProgress: (done: number) => void,
): Promise<Result> {
  signal.throwIfAborted();
  let silence: NodeJS.Timeout | undefined;
  let isHung = false;
  const on = (done: number) => {
    // The first report comes when the job begins, so a wait for a free worker does not count.
    silence = silence?.refresh() ?? setTimeout(() => ((isHung = true), cancel()), silenceMs);
    if (done > 0) onProgress(done);
  };
  const call = jobPool.acquire().exec('run', args, { on });
  // A listener that returned the cancelled promise would have its rejection thrown as uncaught.
  const cancel = () => void call.cancel();
  signal.addEventListener('abort', cancel);
  try {
    return (await call) as Result;
  } catch (error) {
    if (isHung)
      throw new MachiningError(
        'worker',
        `The worker process made no progress in ${silenceMs / 1000} s, and was replaced.`,
      );
    throw signal.aborted ? signal.reason : explain(error);
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', cancel);
    jobPool.release();
  }
}
