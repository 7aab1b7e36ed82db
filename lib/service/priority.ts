import { constants, setPriority } from 'node:os';

/** Lets live answers go before this process's work. */
export function lowerPriority(): void {
  try {
    setPriority(constants.priority.PRIORITY_LOW);
  } catch {
    // Some sandboxes forbid it. The work is the same at normal priority.
  }
}
