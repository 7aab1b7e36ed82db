import { deserialize } from 'node:v8';
import { worker } from 'workerpool';
import type { Offer } from '../models/shared-model';
import type { Request } from '../tasks/task';
import { LiveService } from './live-service';
import type { NodeSpec } from './protocol';
import { endWithParent } from './watchdog';

const service = new LiveService();

// Ctrl-C reaches every process of the terminal. This one stays until Node-RED has closed its nodes, to save their state.
process.on('SIGINT', () => {});
endWithParent();

worker({
  open: (spec: NodeSpec) => service.open(spec),
  warmUp: (id: string) => service.warmUp(id),
  handle: (id: string, request: string | Uint8Array) =>
    service.handle(id, (typeof request === 'string' ? JSON.parse(request) : deserialize(request)) as Request),
  offer: (id: string, offer: Offer) => service.offer(id, offer),
  close: (id: string) => service.close(id),
});
