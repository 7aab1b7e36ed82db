import type { NodeAPI } from 'node-red';
import { registerTaskNode, type Handler } from '../shared/task-node';

const samples: Handler = (client, { payload, reset, timestamp, topic, label }, command) =>
  client.ask({
    command,
    payload,
    reset: Boolean(reset),
    timestamp,
    topic: String(topic ?? ''),
    label,
    receivedAt: Date.now(),
  });

export = (RED: NodeAPI): void =>
  registerTaskNode(RED, 'diagnose-fault', { predict: samples, learn: samples }, { takes: 'signals' });
