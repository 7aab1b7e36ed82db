import type { Node, NodeAPI, NodeStatus } from 'node-red';
import { messageOf } from '../../lib/errors';
import type { Result } from '../../lib/service/node-client';
import type { Readiness } from '../../lib/service/protocol';
import { ATTENTION, GO, type Output } from '../../lib/tasks/task';
import { isRecord } from '../../lib/values';
import type { TrainingState } from '../../lib/workbench/answers';
import { CATALOGUE, fillIn } from './words';

const THROTTLE_MS = 250;
const LONGEST_TEXT = 60;

export type Words = (key: string, values?: Record<string, unknown>) => string;

/** In Node-RED's own language, as one status goes to every editor. */
export const wordsOf =
  (RED: NodeAPI): Words =>
  (key, values) =>
    fillIn(RED._(`${CATALOGUE}:status.${key}`), values);

function shortly(payload: unknown, say: Words): string {
  if (Array.isArray(payload)) return say('rows', { count: payload.length });
  if (!isRecord(payload)) return say('ok');
  const shown = (value: unknown) =>
    typeof value === 'number'
      ? Number(value.toPrecision(4))
      : Array.isArray(value)
        ? `(${value.length})`
        : String(value);
  return Object.entries(payload)
    .filter(([, value]) => !isRecord(value))
    .map(([name, value]) => `${name} ${shown(value)}`)
    .join(', ');
}

function readyStatus({ version, engine = 'none' }: Readiness, say: Words): NodeStatus {
  if (!version) return { fill: 'grey', shape: 'ring', text: say('untrained') };
  return { fill: 'green', shape: 'ring', text: say('version', { version }) + (engine === 'none' ? '' : `, ${engine}`) };
}

export function trainingStatus({ done, version, error }: TrainingState, say: Words): NodeStatus {
  if (done !== undefined)
    return { fill: 'blue', shape: 'dot', text: say('training', { percent: Math.round(100 * done) }) };
  if (error)
    return {
      fill: error.code === 'cancelled' ? 'grey' : 'red',
      shape: 'ring',
      text: say(error.code === 'cancelled' ? 'cancelled' : 'failed'),
    };
  return { fill: 'green', shape: 'ring', text: say('trained', { version }) };
}

function statusOf({ port, payload, details }: Output, say: Words): NodeStatus {
  if (port === GO) return { fill: 'green', shape: 'dot', text: shortly(payload, say) };
  if (port === ATTENTION)
    return { fill: 'yellow', shape: 'ring', text: [...new Set(details?.reasons?.map(({ code }) => code))].join(', ') };
  const { version, active, approval, learnable, engine } = isRecord(payload)
    ? payload
    : ({} as Record<string, unknown>);
  if (approval) return { fill: 'yellow', shape: 'ring', text: say('waits', { version }) };
  if (!active || !learnable) return { fill: 'yellow', shape: 'ring', text: say('unlearned', { version }) };
  return readyStatus({ version, engine } as Readiness, say);
}

const changesModel = ({ payload }: Output) => isRecord(payload) && 'active' in payload;

/** Shows the newest status a few times a second at most, as each one goes to every open editor. */
export class StatusLine {
  private next: (() => NodeStatus) | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly node: Node,
    readonly say: Words,
  ) {}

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
    // Worded now, since the nodes that follow may have changed the answer by the time it is shown.
    const status = shown && statusOf(shown, this.say);
    if (status) this.show(() => status);
    else if (collecting && outputs.length === 0) this.show(() => ({ fill: 'grey', shape: 'dot', text: collecting }));
  }

  showModel(model: Readiness): void {
    this.show(() => readyStatus(model, this.say));
  }

  showTraining(done: number): void {
    this.show(() => trainingStatus({ done }, this.say));
  }

  showError(error: unknown): void {
    this.show(() => ({ fill: 'red', shape: 'ring', text: messageOf(error) }));
  }

  close(): void {
    clearTimeout(this.timer);
    this.next = undefined;
  }
}
