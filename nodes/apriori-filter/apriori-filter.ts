import type { NodeAPI } from 'node-red';
import { MachiningError } from '../../lib/errors';
import { isRecord } from '../../lib/values';
import { tableIn, type Message } from '../shared/message-data';
import { quick, registerTaskNode, slow, type Handler } from '../shared/task-node';

/** An object is a row, and a list of plain values is one basket. */
const isOneRecord = ({ payload }: Message) =>
  isRecord(payload) || (Array.isArray(payload) && payload.length > 0 && typeof payload[0] !== 'object');

const predict: Handler = (client, msg, command) => {
  const data = isOneRecord(msg) ? undefined : tableIn(msg);
  return data ? client.answerByJobs([{ command, data }]) : quick(client, msg, command);
};

/** Learns from a table and filters that same table, as the paper does. */
const filter: Handler = (client, msg) => {
  const data = tableIn(msg);
  if (!data)
    throw new MachiningError('too-little-data', 'filter needs a table in msg.payload, or a file in msg.filename.');
  return client.answerByJobs([
    { command: 'train', data },
    { command: 'predict', data },
  ]);
};

export = (RED: NodeAPI): void =>
  registerTaskNode(RED, 'apriori-filter', { predict, filter, itemsets: slow, rules: slow });
