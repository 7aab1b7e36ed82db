import { globSync } from 'node:fs';
import { constants, setPriority } from 'node:os';

/** Lets live answers go before this process's work. */
export function lowerPriority(): void {
  // Linux keeps a priority for each thread, and the collector's and compiler's threads already run.
  const threads = globSync('*', { cwd: '/proc/self/task' }).map(Number);
  try {
    for (const id of [process.pid, ...threads]) setPriority(id, constants.priority.PRIORITY_LOW);
  } catch {
    // Some sandboxes forbid it. The work is the same at normal priority.
  }
}
