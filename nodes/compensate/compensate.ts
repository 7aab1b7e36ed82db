import type { NodeAPI } from 'node-red';
import { quick, registerTaskNode } from '../shared/task-node';

export = (RED: NodeAPI): void => registerTaskNode(RED, 'compensate', { confirm: quick, approve: quick });
