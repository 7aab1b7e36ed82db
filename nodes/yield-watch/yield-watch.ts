import type { Node, NodeAPI, NodeDef, NodeStatus } from 'node-red';
import { asStorageError, mustBe } from '../../lib/errors';
import { SettingsReader, type Config } from '../../lib/settings';
import { nodeFolder } from '../../lib/store/folders';
import { isRecord } from '../../lib/values';
import { percent } from '../../lib/words';
import { StoredWatch } from '../../lib/yield/stored-watch';
import { isReject, type Yield } from '../../lib/yield/yield-watch';
import type { Message } from '../shared/message-data';
import { sharedSettings } from '../shared/shared-settings';
import { StatusLine, wordsOf, type Words } from '../shared/status';

const inWords = ({ rejects, parts, rate }: Yield) => `${rejects} of ${parts} rejected (${percent(rate)})`;

function statusOf({ lines }: StoredWatch, say: Words, now?: Yield): NodeStatus {
  const counted = now && say('rejected', { ...now, rate: percent(now.rate) });
  const alarmed = lines.filter(({ alarm }) => alarm).map(({ name }) => name);
  if (alarmed.length === 0) return now ? { fill: 'green', shape: 'dot', text: counted } : {};
  const parts = [say('alarm', { lines: alarmed.join(', ') }).trim(), ...(now?.alarm ? [counted] : [])];
  return { fill: 'red', shape: 'dot', text: parts.join(': ') };
}

function lineOf({ topic }: Message): string {
  if (topic === undefined || topic === null) return '';
  if (typeof topic === 'string' || typeof topic === 'number') return String(topic);
  throw mustBe('bad-record', 'msg.topic', 'the name of a line', topic);
}

const failedIn = ({ error }: Message) => (isRecord(error) && isRecord(error.source) ? error.source.id : undefined);

function signalOf(now: Yield, msg: Message): Message {
  const message = `${inWords(now)}, which is above the limit of ${percent(now.limit)} by more than chance.`;
  return { ...msg, details: { reasons: now.alarm ? [{ code: 'reject-rate', message }] : [] } };
}

export = (RED: NodeAPI): void => {
  RED.nodes.registerType('yield-watch', function (this: Node, definition: NodeDef & Config) {
    RED.nodes.createNode(this, definition);
    const status = new StatusLine(this, wordsOf(RED));
    let isClosing = false;
    const complain = (cause: unknown) => {
      const error = asStorageError(cause);
      status.showError(error);
      // A Catch node that has stopped still counts as having handled an error, which then reaches nobody.
      this.error(error, isClosing ? undefined : {});
    };
    let opened: { watch: StoredWatch; perTopic: boolean } | undefined;
    // Wrong settings fail again with every message, where a Catch node can see it.
    const open = () =>
      (opened ??= {
        perTopic: new SettingsReader(definition).flag('perTopic') ?? true,
        watch: new StoredWatch(definition, nodeFolder(sharedSettings(RED, definition).folder, definition.id), complain),
      });
    try {
      const { watch } = open();
      status.show(() => statusOf(watch, status.say));
    } catch (error) {
      complain(error);
    }

    const take = async (msg: Message, send: Node['send']) => {
      // A Catch node for the whole tab also brings this node's own errors, and a failed save is no part.
      if (failedIn(msg) === this.id) return;
      const { watch, perTopic } = open();
      const line = perTopic ? lineOf(msg) : '';
      if (msg.reset) {
        watch.reset(line || undefined);
        status.show(() => statusOf(watch, status.say));
        // inspect-image hands a reset on with its verdict, which is then the first part.
        if (!isRecord(msg.payload) || !('verdict' in msg.payload)) return watch.saveNow();
      }
      // A part whose inspection failed has not passed.
      const { now, changed } = watch.count(line, Boolean(msg.error) || isReject(msg.payload), Date.now());
      status.show(() => statusOf(watch, status.say, now));
      msg.payload = now;
      delete msg.details;
      const signal = changed ? signalOf(now, RED.util.cloneMessage(msg)) : null;
      // Before it is saved, so that a crash may repeat a signal but never swallow one.
      send(now.alarm ? [null, signal, msg] : [signal, null, msg]);
      return changed ? watch.saveNow() : watch.saveSoon();
    };

    this.on('input', (msg: Message, send, done) => {
      take(msg, send).then(
        () => done(),
        (cause: unknown) => {
          const error = asStorageError(cause) as Error;
          status.showError(error);
          done(error);
        },
      );
    });
    this.on('close', (done: () => void) => {
      isClosing = true;
      void Promise.resolve(opened?.watch.close()).then(() => {
        status.close();
        done();
      });
    });
  });
};
