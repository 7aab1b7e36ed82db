import type { NodeAPI } from 'node-red';
import { quick, registerTaskNode } from '../shared/task-node';

export = (RED: NodeAPI): void =>
  registerTaskNode(
    RED,
    'optimize-params',
    { recommend: quick, suggest: quick },
    { takes: 'searches', usualCommand: 'recommend' },
  );
