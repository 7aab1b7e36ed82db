import { worker, workerEmit } from 'workerpool';
import { packLists, unpackLists } from './long-lists';
import { lowerPriority } from './priority';
import type { Job, NodeSpec } from './protocol';
import { runJob } from './run-job';
import { endWithParent } from './watchdog';

const PROGRESS_EVERY_MS = 250;

lowerPriority();
endWithParent();

let reportedAt = 0;
function progress(done: number): void {
  if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
  reportedAt = performance.now();
  workerEmit(done);
}

worker({
  async run(spec: NodeSpec, job: Job) {
    workerEmit(0);
    return packLists(await runJob(spec, await unpackLists(job), progress));
  },
});
