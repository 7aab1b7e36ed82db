import { removeLeftovers } from '../store/whole-file';

/** Long enough for a killed worker to be gone, and for one sweep to serve every node of a deploy. */
const DELAY_MS = 1000;

const planned = new Set<string>();

/** Removes what a killed process has left. A folder that cannot be changed shows in the errors of real work. */
export function tidyUpSoon(folder: string): void {
  if (planned.has(folder)) return;
  planned.add(folder);
  setTimeout(() => {
    planned.delete(folder);
    removeLeftovers(folder).catch(() => {});
  }, DELAY_MS).unref();
}
