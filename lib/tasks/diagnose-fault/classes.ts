// Class names, and which of them are healthy.
import { MachiningError } from '../../errors';
import { listNames } from '../../words';

const USUAL_HEALTHY = /^(normal|ok|healthy|good|nominal|baseline|no fault|fault free|正常|健康)$/;

/** Names that differ only in case, width, separators or a closing full stop are one class. */
export const classKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .replace(/\.$/, '');

/** The class of data that has no labels. */
export const unlabelledClass = (healthy: string[]): string => healthy[0] ?? 'normal';

export function isHealthy(name: string, healthy: string[]): boolean {
  const key = classKey(name);
  return healthy.length > 0 ? healthy.some((other) => classKey(other) === key) : USUAL_HEALTHY.test(key);
}

export function checkHealthy(classes: string[], healthy: string[]): void {
  if (classes.some((name) => isHealthy(name, healthy))) return;
  if (healthy.length > 0) {
    const message = `The setting healthy names ${listNames(healthy)}, but the classes are ${listNames(classes)}.`;
    throw new MachiningError('bad-setting', message);
  }
  if (classes.length > 1) return;
  throw new MachiningError(
    'too-little-data',
    `The only class with enough data is '${classes[0]}'. If that is a healthy machine, name it in the setting healthy.`,
  );
}
