import { MachiningError, mustBe } from '../errors';
import { SettingsReader, type Config } from '../settings';
import { cellNumber, toCell, USUAL_GAPS } from '../table/cells';
import { field, isRecord, rounded } from '../values';
import { listNames } from '../words';
import type { PlacedRegister } from './placed-register';

const FLOAT32_MAX = 3.4028234663852886e38;
const TYPES = {
  bool: { words: 1, min: 0, max: 1, write: 'writeUInt16BE', read: 'readUInt16BE' },
  int16: { words: 1, min: -(2 ** 15), max: 2 ** 15 - 1, write: 'writeInt16BE', read: 'readInt16BE' },
  uint16: { words: 1, min: 0, max: 2 ** 16 - 1, write: 'writeUInt16BE', read: 'readUInt16BE' },
  int32: { words: 2, min: -(2 ** 31), max: 2 ** 31 - 1, write: 'writeInt32BE', read: 'readInt32BE' },
  uint32: { words: 2, min: 0, max: 2 ** 32 - 1, write: 'writeUInt32BE', read: 'readUInt32BE' },
  float32: { words: 2, min: -FLOAT32_MAX, max: FLOAT32_MAX, write: 'writeFloatBE', read: 'readFloatBE' },
} as const;
type RegisterType = keyof typeof TYPES;

/** A is the most significant byte, and the letters stand in the order in which the device keeps them. */
const ORDERS = ['ABCD', 'CDAB', 'BADC', 'DCBA'] as const;
type Order = (typeof ORDERS)[number];

interface Register {
  name: string;
  type: RegisterType;
  /** In words from the start of the block. */
  position: number;
  /** The value of one count: with 0.1, the word 215 is 21.5. */
  scale: number;
  order: Order;
  /** For a bool that shares its word with others. */
  bit: number | undefined;
}

/** Turns big-endian bytes into a device's order in place, and back again. */
function reorder(bytes: Buffer, order: Order): Buffer {
  if (bytes.length === 4 && (order === 'CDAB' || order === 'DCBA')) bytes.swap32().swap16();
  return order === 'BADC' || order === 'DCBA' ? bytes.swap16() : bytes;
}

function readRegisters(settings: SettingsReader): Register[] {
  const usualOrder = settings.choice('order', ORDERS) ?? 'ABCD';
  let next = 0;
  const registers = [...settings.sections('registers', 'name')].map(([name, section]) => {
    const type = section.choice('type', Object.keys(TYPES) as RegisterType[]) ?? 'int16';
    const position = section.number('position', { min: 0, max: 65_535, whole: true }) ?? next;
    const scale = section.number('scale') ?? 1;
    const bit = section.number('bit', { min: 0, max: 15, whole: true });
    if (scale === 0 || (type === 'bool' && scale !== 1))
      section.refuse('scale', type === 'bool' ? '1 for a bool' : 'other than 0');
    if (bit !== undefined && type !== 'bool') section.refuse('bit', 'empty unless the type is bool');
    next = position + TYPES[type].words;
    return { name, type, position, scale, bit, order: section.choice('order', ORDERS) ?? usualOrder };
  });
  return registers.length > 0 ? registers : settings.refuse('registers', 'a list of at least one value');
}

const rangeOf = (type: RegisterType, scale: number) =>
  [TYPES[type].min, TYPES[type].max].map((end) => rounded(end * scale)).sort((a, b) => a - b);

function toCounts({ name, type, scale }: Register, given: unknown): number {
  const value = cellNumber(toCell(given, USUAL_GAPS) ?? null);
  if (type === 'bool' ? value !== 0 && value !== 1 : Number.isNaN(value)) {
    throw mustBe('bad-value', `'${name}'`, type === 'bool' ? 'true or false' : 'a finite number', given);
  }
  // Halves round away from zero, so that an offset and its opposite stay opposite.
  const counts = type === 'float32' ? value / scale : Math.sign(value / scale) * Math.round(Math.abs(value / scale));
  const { min, max } = TYPES[type];
  if (counts >= min && counts <= max) return counts;
  const [low, high] = rangeOf(type, scale);
  throw new MachiningError(
    'bad-value',
    `'${name}' is ${value}, and its ${type} holds only ${low} to ${high}. Nothing was converted.`,
  );
}

/** Words as field nodes give them: a list, a typed array, bytes, or any of these as `data`. */
function toBytes(payload: unknown): Buffer {
  const words = isRecord(payload) ? payload.data : payload;
  if (words instanceof Uint8Array) return Buffer.from(words);
  if (!Array.isArray(words) && !(words instanceof Uint16Array) && !(words instanceof Int16Array)) {
    throw mustBe('bad-record', 'The payload', 'a list of 16-bit words, or a Buffer', payload);
  }
  const bytes = Buffer.alloc(2 * words.length);
  for (let i = 0; i < words.length; i++) {
    const word: unknown = words[i];
    const fits =
      typeof word === 'number' && Number.isInteger(word) && word >= TYPES.int16.min && word <= TYPES.uint16.max;
    if (!fits) throw mustBe('bad-value', `Word ${i}`, 'a whole number that fits 16 bits', word);
    bytes.writeUInt16BE(word & 0xffff, 2 * i);
  }
  return bytes;
}

/** Named, scaled values to and from a block of 16-bit words. It never wraps or clamps. */
export class RegisterMap {
  private readonly registers: Register[];
  /** For each word, the bits that the map names. */
  private readonly named: number[] = [];

  constructor(config: Config) {
    this.registers = readRegisters(new SettingsReader(config));
    for (const { name, type, position, bit } of this.registers) {
      for (let word = position; word < position + TYPES[type].words; word++) {
        const bits = bit === undefined ? 0xffff : 1 << bit;
        if (this.named[word] & bits)
          throw new MachiningError('bad-setting', `'${name}' overlaps another value at position ${word}.`);
        this.named[word] |= bits;
      }
    }
  }

  get layout(): PlacedRegister[] {
    return this.registers.map(({ name, type, position, bit, scale }) => {
      const [low, high] = rangeOf(type, scale);
      return { name, type, first: position, last: position + TYPES[type].words - 1, bit, low, high };
    });
  }

  get names(): string[] {
    return this.registers.map(({ name }) => name);
  }

  /** Unsigned words, as Modbus write nodes take them. */
  encode(values: unknown): number[] {
    if (!isRecord(values)) throw mustBe('bad-record', 'The payload', `an object with ${listNames(this.names)}`, values);
    const hole = this.named.findIndex((bits) => !bits);
    if (hole >= 0) {
      throw new MachiningError(
        'bad-setting',
        `No value stands at position ${hole}, and a write would zero that word. Use a node for each block.`,
      );
    }
    const words = this.named.map(() => 0);
    for (const register of this.registers) {
      const { name, type, position, order, bit = 0 } = register;
      const counts = toCounts(register, field(values, name));
      const bytes = Buffer.alloc(2 * TYPES[type].words);
      bytes[TYPES[type].write](type === 'bool' ? counts << bit : counts);
      reorder(bytes, order);
      for (let i = 0; i < TYPES[type].words; i++) words[position + i] |= bytes.readUInt16BE(2 * i);
    }
    return words;
  }

  decode(payload: unknown): Record<string, number | boolean> {
    const block = toBytes(payload);
    if (block.length < 2 * this.named.length) {
      throw new MachiningError(
        'bad-record',
        `The map needs ${this.named.length} words, but ${Math.floor(block.length / 2)} came.`,
      );
    }
    const entries = this.registers.map(({ name, type, position, scale, order, bit }): [string, number | boolean] => {
      const bytes = Buffer.from(block.subarray(2 * position, 2 * (position + TYPES[type].words)));
      const counts = reorder(bytes, order)[TYPES[type].read]();
      if (type === 'bool') return [name, (bit === undefined ? counts : counts & (1 << bit)) !== 0];
      if (!Number.isFinite(counts))
        throw mustBe('bad-value', `'${name}' at position ${position}`, 'a finite float32', counts);
      // Without this, 3 counts of 0.1 would be 0.30000000000000004.
      return [name, scale === 1 ? counts : rounded(counts * scale, 15)];
    });
    return Object.fromEntries(entries);
  }
}
