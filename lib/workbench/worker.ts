// The editor's slow questions, in a process of their own, so that they wait for no training and hold up no flow.
import { worker } from 'workerpool';
import { lowerPriority } from '../service/priority';
import type { NodeSpec } from '../service/protocol';
import { SharedModel } from '../models/shared-model';
import { endWithParent } from '../service/watchdog';
import type { StoredReport } from './answers';
import { tryOut } from './try-out';

lowerPriority();
endWithParent();

function report(spec: NodeSpec, version: number): StoredReport {
  const { trainedAt, report: figures, plots } = new SharedModel(spec).store.read(version).saved;
  return { version, trainedAt, report: figures, plots };
}

type Previewer = typeof import('./preview');
// It brings the picture library, which reports do not need.
const preview: Previewer['preview'] = (...args) => (require('./preview') as Previewer).preview(...args);

worker({ preview, report, tryOut });
