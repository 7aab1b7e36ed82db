import { constants, setPriority } from 'node:os';
import { worker, workerEmit } from 'workerpool';
import { packLists, unpackLists } from './long-lists';
import type { Job, NodeSpec } from './protocol';
import { runJob } from './run-job';

const PROGRESS_EVERY_MS = 250;
const parent = process.ppid;

try {
  setPriority(constants.priority.PRIORITY_LOW);
} catch {
  // Some sandboxes forbid it. The work is the same at normal priority.
}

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
