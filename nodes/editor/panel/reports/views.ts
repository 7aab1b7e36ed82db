import { aprioriView } from './apriori-filter';
import { compensateView } from './compensate';
import { diagnoseView } from './diagnose-fault';
import { greenView } from './green-score';
import { inspectView } from './inspect-image';
import { optimizeView } from './optimize-params';
import { planView } from './plan-process';
import type { TaskView } from './view';

export const VIEWS: Record<string, TaskView> = {
  'apriori-filter': aprioriView,
  compensate: compensateView,
  'diagnose-fault': diagnoseView,
  'green-score': greenView,
  'inspect-image': inspectView,
  'optimize-params': optimizeView,
  'plan-process': planView,
};
