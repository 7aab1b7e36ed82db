import type { NodeAPI } from 'node-red';
import { MachiningError } from '../../lib/errors';
import { SettingsReader, type Config } from '../../lib/settings';
import { plainValues } from './field-values';
import type { Message } from './message-data';
import { locator, type Locate } from './paths';

/** Where in a message a node finds its data, and where it puts its answer. */
export class Properties {
  private readonly input: string;
  readonly output: string;
  private readonly util: NodeAPI['util'];
  private readonly locate: Locate;

  constructor(RED: NodeAPI, definition: Config) {
    [this.util, this.locate] = [RED.util, locator(RED)];
    const settings = new SettingsReader(definition);
    [this.input, this.output] = ['property', 'outputProperty'].map((name) => settings.text(name) ?? 'payload');
  }

  /** The message, or a copy of it, with the data as its payload and the whole path of its file. */
  read(msg: Message): Message {
    const given: unknown = this.input === 'payload' ? msg.payload : this.util.getMessageProperty(msg, this.input);
    const payload = plainValues(given, msg);
    const filename = msg.filename && typeof msg.filename === 'string' ? this.locate(msg.filename) : msg.filename;
    return payload === msg.payload && filename === msg.filename ? msg : { ...msg, payload, filename };
  }

  write(msg: Message, value: unknown): void {
    if (this.output === 'payload') msg.payload = value;
    else if (!this.util.setMessageProperty(msg, this.output, value, true))
      throw new MachiningError(
        'bad-value',
        `The answer cannot be put in msg.${this.output}, as part of that is no object.`,
      );
  }
}
