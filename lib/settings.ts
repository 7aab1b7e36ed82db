import { mustBe } from './errors';
import { isRecord, parseNumber } from './values';
import { listNames } from './words';

/** Settings as a flow file or a program gives them. */
export type Config = Readonly<Record<string, unknown>>;

export interface Bounds {
  min?: number;
  above?: number;
  max?: number;
  whole?: boolean;
}

function expectation({ min, above, max, whole }: Bounds): string {
  const limits = [
    min !== undefined && `of at least ${min}`,
    above !== undefined && `above ${above}`,
    max !== undefined && `up to ${max}`,
  ];
  return `${whole ? 'a whole number' : 'a number'} ${limits.filter(Boolean).join(' and ')}`.trim();
}

/** Reads and checks settings. Editor forms save numbers as text, and an empty field as ''. */
export class SettingsReader {
  constructor(
    private readonly config: Config,
    private readonly owner = '',
  ) {}

  /** Unchecked, for a setting that has several forms. */
  given(name: string): unknown {
    const value = this.config[name];
    return value === null || (typeof value === 'string' && value.trim() === '') ? undefined : value;
  }

  refuse(name: string, expected: string): never {
    throw mustBe('bad-setting', `The setting ${name}${this.owner}`, expected, this.config[name]);
  }

  number(name: string, bounds: Bounds = {}): number | undefined {
    const given = this.given(name);
    if (given === undefined) return undefined;
    const value = typeof given === 'string' ? parseNumber(given.trim()) : given;
    const { min = -Infinity, above = -Infinity, max = Infinity, whole } = bounds;
    const fits = typeof value === 'number' && Number.isFinite(value) && value >= min && value > above && value <= max;
    return fits && (!whole || Number.isInteger(value)) ? value : this.refuse(name, expectation(bounds));
  }

  text(name: string): string | undefined {
    const given = this.given(name);
    if (given === undefined) return undefined;
    return typeof given === 'string' ? given.trim() : this.refuse(name, 'text');
  }

  /** Text in which spaces count, such as a separator. */
  exactText(name: string): string | undefined {
    const value = this.config[name] ?? '';
    return typeof value === 'string' ? value || undefined : this.refuse(name, 'text');
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const given = this.given(name);
    if (given === undefined) return undefined;
    return choices.find((choice) => choice === given) ?? this.refuse(name, `one of ${listNames(choices)}`);
  }

  flag(name: string): boolean | undefined {
    const given = this.given(name);
    if (given === undefined) return undefined;
    if (given === true || given === 'true') return true;
    return given === false || given === 'false' ? false : this.refuse(name, 'true or false');
  }

  /** A list, or text with commas between its entries. */
  names(name: string): string[] {
    const given = this.given(name) ?? [];
    const list: unknown = typeof given === 'string' ? given.split(',') : given;
    if (!Array.isArray(list) || !list.every((entry) => typeof entry === 'string' || typeof entry === 'number')) {
      this.refuse(name, 'a list of names');
    }
    return [...new Set(list.map((entry) => String(entry).trim()).filter(Boolean))];
  }

  /** A list of settings objects. */
  entries(name: string): SettingsReader[] {
    const list = this.given(name) ?? [];
    if (!Array.isArray(list) || !list.every(isRecord)) this.refuse(name, 'a list of objects');
    return list.map((config, i) => new SettingsReader(config, ` of entry ${i + 1} in ${name}`));
  }

  /** A list of settings objects, each named by its `key` setting. */
  sections(name: string, key: string): Map<string, SettingsReader> {
    const sections = new Map<string, SettingsReader>();
    for (const entry of this.entries(name)) {
      const title = entry.text(key) ?? entry.refuse(key, 'filled in');
      if (sections.has(title)) entry.refuse(key, 'different in each entry');
      sections.set(title, new SettingsReader(entry.config, ` of '${title}'`));
    }
    return sections;
  }
}
