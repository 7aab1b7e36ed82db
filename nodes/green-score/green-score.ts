import type { NodeAPI } from 'node-red';
import { isRecord } from '../../lib/values';
import { tableIn } from '../shared/message-data';
import { quick, registerTaskNode, type Handler } from '../shared/task-node';

/** A longer list is worth a process of its own, so that it holds up no other node. */
const MOST_RANKED_AT_ONCE = 200;

/** One record is graded, and a table is ranked. */
const predict: Handler = (client, msg) => {
  const { payload } = msg;
  if (Array.isArray(payload) && payload.length <= MOST_RANKED_AT_ONCE) {
    return client.ask({ command: 'predict', payload, receivedAt: Date.now() });
  }
  const data = isRecord(payload) ? undefined : tableIn(msg);
  return data ? client.answerByJobs([{ command: 'rank', data }]) : quick(client, msg, 'predict');
};

export = (RED: NodeAPI): void => registerTaskNode(RED, 'green-score', { predict, rank: predict });
