import type { Node, NodeStatus } from 'node-red';
import { messageOf } from '../../lib/errors';
import type { Result } from '../../lib/service/node-client';
import type { Readiness } from '../../lib/service/protocol';
import { isRecord } from '../../lib/table/cells';
import { ATTENTION, GO, type Output } from '../../lib/tasks/task';

const THROTTLE_MS = 250;
const LONGEST_TEXT = 60;

function shortly(payload: unknown): string {
  if (Array.isArray(payload)) return payload.length === 1 ? '1 row' : `${payload.length} rows`;
  if (!isRecord(payload)) return 'ok';
  const shown = (value: unknown) =>
    typeof value === 'number'
      ? Number(value.toPrecision(4))
      : Array.isArray(value)
        ? `of ${value.length}`
        : String(value);
  return Object.entries(payload)
    .filter(([, value]) => !isRecord(value))
    .map(([name, value]) => `${name} ${shown(value)}`)
    .join(', ');
}

function readyStatus({ version, engine = 'none' }: Readiness): NodeStatus {
  if (!version) return { fill: 'grey', shape: 'ring', text: 'not trained' };
  return {
    fill: 'green',
    shape: 'ring',
    text: engine === 'none' ? `version ${version}` : `version ${version}, ${engine}`,
  };
}

function statusOf({ port, payload, details }: Output): NodeStatus {
  if (port === GO) return { fill: 'green', shape: 'dot', text: shortly(payload) };
  if (port === ATTENTION)
    return { fill: 'yellow', shape: 'ring', text: [...new Set(details?.reasons?.map(({ code }) => code))].join(', ') };
  const { version, active, approval, learnable, engine } = isRecord(payload)
    ? payload
    : ({} as Record<string, unknown>);
  const name = `version ${String(version)}`;
  if (approval) return { fill: 'yellow', shape: 'ring', text: `${name} waits for approve` };
  if (!active || !learnable) return { fill: 'yellow', shape: 'ring', text: `${name} learned nothing` };
  return readyStatus({ version, engine } as Readiness);
}

const changesModel = ({ payload }: Output) => isRecord(payload) && 'active' in payload;

/** Shows the newest status a few times a second at most, as each one goes to every open editor. */
export class StatusLine {
  private next: (() => NodeStatus) | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly node: Node) {}

  show(status: () => NodeStatus): void {
    this.next = status;
    if (!this.timer) this.flush();
  }

  private flush(): void {
    const status = this.next?.();
    this.next = undefined;
    this.timer = status && setTimeout(() => this.flush(), THROTTLE_MS).unref();
    if (!status) return;
    const text = String(status.text ?? '');
    this.node.status({ ...status, text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text });
  }

  showResult({ outputs, collecting }: Result): void {
    const shown = outputs.find(({ port }) => port === GO || port === ATTENTION) ?? outputs.find(changesModel);
    if (shown) this.show(() => statusOf(shown));
    else if (collecting && outputs.length === 0) this.show(() => ({ fill: 'grey', shape: 'dot', text: collecting }));
  }

  showModel(model: Readiness): void {
    this.show(() => readyStatus(model));
  }

  showError(error: unknown): void {
    this.show(() => ({ fill: 'red', shape: 'ring', text: messageOf(error) }));
  }

  close(): void {
    clearTimeout(this.timer);
    this.next = undefined;
  }
}
