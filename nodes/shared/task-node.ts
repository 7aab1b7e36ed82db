// The one wrapper of every learning node: a message in, a worker's outputs out.
import type { Node, NodeAPI, NodeDef } from 'node-red';
import { hasCode, mustBe } from '../../lib/errors';
import { NodeClient, type Result } from '../../lib/service/node-client';
import type { NodeSpec } from '../../lib/service/protocol';
import type { Config } from '../../lib/settings';
import { isRecord } from '../../lib/values';
import { rememberDeployed } from '../admin/form-route';
import { addRoutes } from '../admin/routes';
import { modelIn, tableIn, type Message } from './message-data';
import { specOf } from './node-spec';
import { Properties } from './properties';
import { StatusLine, wordsOf } from './status';

/** How a node carries out one command. */
export type Handler = (client: NodeClient, msg: Message, command: string) => Result | Promise<Result>;

export const quick: Handler = (client, { payload, reset, timestamp }, command) => {
  // A table sent here by mistake could be large, and is not worth copying to the worker.
  if (payload instanceof Uint8Array || (Array.isArray(payload) && isRecord(payload[0]))) {
    throw mustBe('bad-record', `The payload of ${command}`, 'one record (a table needs the command train)', payload);
  }
  return client.ask({ command, payload, reset: Boolean(reset), timestamp, receivedAt: Date.now() });
};
export const slow: Handler = (client, _, command) => client.runJob({ command });
const withoutPayload: Handler = (client, { reset }, command) => quick(client, { reset }, command);
const withTable: Handler = (client, msg, command) => client.runJob({ command, data: tableIn(msg) });

const COMMON_COMMANDS: Record<string, Handler> = {
  predict: quick,
  train: withTable,
  evaluate: withTable,
  learn: quick,
  info: withoutPayload,
  versions: withoutPayload,
  activate: quick,
  cancel: (client) => client.cancel(),
  export: slow,
  import: (client, msg, command) => client.runJob({ command, ...modelIn(msg) }),
};

/** The message that came in carries the first output, and copies of it carry any others. */
function sendAll(
  RED: NodeAPI,
  { outputs, onnx }: Result,
  msg: Message,
  send: Node['send'],
  properties: Properties,
): void {
  // A message that fails keeps its command, so that a retry from a Catch node does the same thing.
  delete msg.command;
  const rest = { ...msg, details: undefined, ...(properties.output === 'payload' && { payload: undefined }) };
  const messages = outputs.map((_, i): Message => (i === 0 ? msg : RED.util.cloneMessage(rest)));
  outputs.forEach(({ port, payload, details }, i) => {
    const message = messages[i];
    properties.write(message, payload === undefined ? properties.read(msg).payload : payload);
    if (details) message.details = details;
    else delete message.details;
    if (onnx) message.onnx = onnx;
    send([1, 2, 3].map((number) => (number === port ? message : null)));
  });
}

export function registerTaskNode(
  RED: NodeAPI,
  task: string,
  ownCommands: Record<string, Handler>,
  { takes = 'records', usualCommand = 'predict' }: { takes?: NodeSpec['takes']; usualCommand?: string } = {},
): void {
  const commands = new Map(Object.entries({ ...COMMON_COMMANDS, ...ownCommands }));

  function TaskNode(this: Node, definition: NodeDef & Config): void {
    RED.nodes.createNode(this, definition);
    rememberDeployed(this, definition);
    const status = new StatusLine(this, wordsOf(RED));
    const properties = new Properties(RED, definition);

    const deliver = async (
      outcome: () => Result | Promise<Result>,
      msg: Message,
      send: Node['send'],
      done: (error?: Error) => void,
    ) => {
      try {
        const result = await outcome();
        status.showResult(result);
        sendAll(RED, result, msg, send, properties);
      } catch (error) {
        status.showError(error);
        return done(error as Error);
      }
      done();
    };

    let client: NodeClient | undefined;
    const connect = (): NodeClient =>
      (client ??= new NodeClient(specOf(RED, task, takes, definition), {
        progress: (done) => status.showTraining(done),
        modelChanged: () => void start(),
        unprompted: (outcome) =>
          void deliver(
            () => outcome,
            {},
            (msg) => this.send(msg),
            (error) => error && this.error(error, {}),
          ),
      }));

    const start = async () => {
      try {
        status.showModel(await connect().start());
      } catch (error) {
        if (hasCode(error, 'cancelled')) return;
        status.showError(error);
        this.error(error);
      }
    };
    void start();

    this.on('input', (msg: Message, send, done) => {
      const command = msg.command || definition.command || usualCommand;
      const carryOut = () => {
        const handler = typeof command === 'string' && commands.get(command);
        if (!handler) throw mustBe('bad-command', 'The command', `one of ${[...commands.keys()].join(', ')}`, command);
        return handler(connect(), properties.read(msg), command);
      };
      void deliver(carryOut, msg, send, done);
    });

    this.on('close', (done: () => void) => {
      void Promise.resolve(client?.close())
        .catch((error: unknown) => this.error(error))
        .finally(() => {
          status.close();
          done();
        });
    });
  }

  RED.nodes.registerType(task, TaskNode);
  addRoutes(RED, task, takes);
}
