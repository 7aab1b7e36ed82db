import { Worker } from 'node:worker_threads';

/** Ends this process when Node-RED has gone. A thread has to watch, as a busy process does not see its channel close. */
export function endWithParent(): void {
  const watch = `setInterval(() => {
    try {
      process.kill(${process.ppid}, 0);
      if (process.ppid === ${process.ppid}) return;
    } catch {}
    process.kill(process.pid, 'SIGKILL');
  }, 500);`;
  new Worker(watch, { eval: true }).unref();
  // A report to a Node-RED that has just gone would fill its log with a stack trace.
  process.on('error', () => process.exit());
  // An orderly exit waits for every read that is under way, and one from a drive that has gone never ends.
  process.on('exit', (code) => code === 0 && process.kill(process.pid, 'SIGKILL'));
}
