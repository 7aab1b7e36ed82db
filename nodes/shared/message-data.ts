import type { NodeMessage } from 'node-red';
import { mustBe } from '../../lib/errors';
import type { Data } from '../../lib/tasks/task';
import { isRecord } from '../../lib/values';

export type Message = NodeMessage & Record<string, unknown>;

/** What an apriori-filter took out of the rows that it sent, provided that they have not been changed since. */
function removedRows({ details }: Message, rows: unknown[]): Data['removed'] {
  if (!isRecord(details) || !Array.isArray(details.removed)) return undefined;
  return details.rows === rows.length + details.removed.length ? (details.removed as Data['removed']) : undefined;
}

export function fileIn({ filename }: Message): { filename: string } | undefined {
  if (filename && typeof filename !== 'string') throw mustBe('bad-value', 'msg.filename', 'a path', filename);
  return typeof filename === 'string' && filename ? { filename } : undefined;
}

/**
 * The table that a message brings, if any. A table in the payload counts before `msg.filename`, which file and
 * filter nodes leave on the message. An inject node's timestamp or empty text is no table.
 */
export function tableIn(msg: Message): Data | undefined {
  const { payload } = msg;
  if (Array.isArray(payload)) return { source: payload, removed: removedRows(msg, payload) };
  if (payload instanceof Uint8Array || (typeof payload === 'string' && /[\r\n]/.test(payload)))
    return { source: payload };
  const file = fileIn(msg);
  if (file) return { source: file };
  if (typeof payload === 'string' && payload !== '') return { source: payload };
  if (isRecord(payload) && Object.keys(payload).length > 0)
    throw mustBe('bad-table', 'msg.payload', 'a list of rows, or CSV text or bytes', payload);
  return undefined;
}

/** As with a table, a model in the payload counts before `msg.filename`. */
export function modelIn(msg: Message): { payload: string | Uint8Array } | { filename: string } {
  const { payload } = msg;
  if (payload instanceof Uint8Array || (typeof payload === 'string' && payload !== '')) return { payload };
  const file = fileIn(msg);
  if (file) return file;
  throw mustBe('bad-model', 'msg.payload', 'the Buffer that export gave, unless msg.filename names its file', payload);
}
