import type { NodeAPI } from 'node-red';
import { MachiningError } from '../../lib/errors';
import { isAbsent, isRecord } from '../../lib/values';
import { quick, registerTaskNode, type Handler } from '../shared/task-node';

/** Constraints may come beside the part, or within it. */
const predict: Handler = (client, msg, command) => {
  const { payload, constraints } = msg;
  if (isAbsent(constraints) || !isRecord(payload)) return quick(client, msg, command);
  if (isAbsent(payload.constraints)) return quick(client, { payload: { ...payload, constraints } }, command);
  throw new MachiningError('bad-value', 'There are both msg.constraints and msg.payload.constraints. Send one.');
};

export = (RED: NodeAPI): void => registerTaskNode(RED, 'plan-process', { predict }, { takes: 'searches' });
