import { worker, workerEmit } from 'workerpool';
import { packLists, unpackLists } from './long-lists';
import { lowerPriority } from './priority';
import type { Job, NodeSpec } from './protocol';
import { runJob } from './run-job';

const PROGRESS_EVERY_MS = 250;
const parent = process.ppid;

lowerPriority();

let reportedAt = 0;
function progress(done: number): void {
  if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
  reportedAt = performance.now();
  // A busy process does not see its channel close, and would train on after Node-RED was killed.
  if (process.ppid !== parent) process.exit(1);
  workerEmit(done);
}

worker({
  run: async (spec: NodeSpec, job: Job) => packLists(await runJob(spec, await unpackLists(job), progress)),
});
