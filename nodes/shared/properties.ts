import type { NodeAPI } from 'node-red';
import { MachiningError } from '../../lib/errors';
import { SettingsReader, type Config } from '../../lib/settings';
import { plainValues } from './field-values';
import type { Message } from './message-data';

/** Where in a message a node finds its data, and where it puts its answer. */
export class Properties {
  private readonly input: string;
  readonly output: string;

  constructor(
    private readonly util: NodeAPI['util'],
    definition: Config,
  ) {
    const settings = new SettingsReader(definition);
    [this.input, this.output] = ['property', 'outputProperty'].map((name) => settings.text(name) ?? 'payload');
  }

  /** The message, or a copy of it, with the data as its payload. */
  read(msg: Message): Message {
    const given: unknown = this.input === 'payload' ? msg.payload : this.util.getMessageProperty(msg, this.input);
    const payload = plainValues(given, msg);
    return payload === msg.payload ? msg : { ...msg, payload };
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
