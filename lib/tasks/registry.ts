import { mustBe } from '../errors';
import { listNames } from '../words';
import type { Task } from './task';

// Loaded on demand, so that a process pays only for the tasks that it runs.
const TASKS: Record<string, () => Task> = {
  'apriori-filter': () => (require('./apriori-filter/task') as typeof import('./apriori-filter/task')).aprioriFilter,
  compensate: () => (require('./compensate/task') as typeof import('./compensate/task')).compensate,
  'inspect-image': () => (require('./inspect-image/task') as typeof import('./inspect-image/task')).inspectImage,
  'diagnose-fault': () => (require('./diagnose-fault/task') as typeof import('./diagnose-fault/task')).diagnoseFault,
  'plan-process': () => (require('./plan-process/task') as typeof import('./plan-process/task')).planProcess,
  'green-score': () => (require('./green-score/task') as typeof import('./green-score/task')).greenScore,
  'optimize-params': () =>
    (require('./optimize-params/task') as typeof import('./optimize-params/task')).optimizeParams,
};

export const TASK_NAMES = Object.keys(TASKS);

export function findTask(name: string): Task {
  if (!Object.hasOwn(TASKS, name)) throw mustBe('bad-setting', 'The task', `one of ${listNames(TASK_NAMES)}`, name);
  return TASKS[name]();
}
