// What a form or a message asks for: goals for results, and the values that settings may take.
import { MachiningError, mustBe } from '../../errors';
import { SettingsReader } from '../../settings';
import { isAbsent, isRecord, type Row } from '../../values';
import { listNames } from '../../words';

export interface Goal {
  /** 1 to minimise, -1 to maximise, 0 for neither. */
  aim: number;
  min: number;
  max: number;
  /** With a target, how far from it the result may lie. Undefined leaves that to the model. */
  target?: { value: number; tolerance: number | undefined };
}

/** A step counts from `min`, or else from 0. */
export interface Range {
  min?: number;
  max?: number;
  step?: number;
  values?: string[];
}

/** A name may have several goals and ranges, from the form and the message, and all of them hold. */
export interface Wishes {
  goals: [name: string, goal: Goal][];
  ranges: [name: string, range: Range][];
  count: number | undefined;
  extrapolate: boolean;
}

const AIMS = { minimise: 1, minimize: 1, maximise: -1, maximize: -1 };
const AIM_NAMES = ['minimise', 'maximise', 'minimize', 'maximize'] as const;
const COUNT = { min: 1, max: 100, whole: true };

function readBounds(entry: SettingsReader) {
  const min = entry.number('min');
  return { min, max: entry.number('max', { min }) };
}

function readGoal(entry: SettingsReader): Goal {
  const aim = entry.choice('aim', AIM_NAMES);
  const { min = -Infinity, max = Infinity } = readBounds(entry);
  const [value, tolerance] = [entry.number('target'), entry.number('tolerance', { above: 0 })];
  const isEmpty = !aim && min === -Infinity && max === Infinity;
  if (value === undefined && (isEmpty || tolerance))
    entry.refuse('target', 'a number, unless there is only an aim, a min or a max');
  return { aim: aim ? AIMS[aim] : 0, min, max, target: value === undefined ? undefined : { value, tolerance } };
}

function readRange(entry: SettingsReader): Range {
  const values = entry.names('values');
  return {
    ...readBounds(entry),
    step: entry.number('step', { above: 0 }),
    values: values.length > 0 ? values : undefined,
  };
}

/** A mistyped word would otherwise drop a limit without a sound. */
function readerOf(given: unknown, subject: string, words: string[], expected: string): SettingsReader {
  if (!isRecord(given)) throw mustBe('bad-value', `The ${subject}`, expected, given);
  const unknown = Object.keys(given).filter((word) => !words.includes(word));
  if (unknown.length === 0) return new SettingsReader(given, ` in the ${subject}`);
  throw new MachiningError(
    'bad-value',
    `The ${subject} has ${listNames(unknown)}, but may have only ${listNames(words)}.`,
  );
}

function goalOf(given: unknown, name: string): Goal {
  const goal = typeof given === 'string' && Object.hasOwn(AIMS, given) ? { aim: given } : given;
  const expected = "'minimise', 'maximise', {min}, {max} or {target, tolerance}";
  return readGoal(readerOf(goal, `goal for '${name}'`, ['aim', 'min', 'max', 'target', 'tolerance'], expected));
}

function rangeOf(given: unknown, name: string): Range {
  const subject = `range for '${name}'`;
  if (Array.isArray(given) && given.length === 0) throw mustBe('bad-value', `The ${subject}`, 'some values', given);
  const range = Array.isArray(given)
    ? { values: given.map((value) => (typeof value === 'boolean' ? Number(value) : value)) }
    : given;
  return readRange(readerOf(range, subject, ['min', 'max', 'step', 'values'], '{min, max, step} or a list of values'));
}

function fixedOf(given: unknown, name: string): Range {
  if (typeof given === 'object' || isAbsent(typeof given === 'string' ? given.trim() : given)) {
    throw mustBe('bad-value', `The fixed value of '${name}'`, 'a number or text', given);
  }
  return rangeOf([given], name);
}

function byName<Value>(given: unknown, what: string, read: (given: unknown, name: string) => Value): [string, Value][] {
  if (isAbsent(given)) return [];
  if (!isRecord(given)) throw mustBe('bad-value', `The ${what}`, 'an object with an entry for each name', given);
  return Object.entries(given).map(([name, each]) => [name, read(each, name)]);
}

/** A form keeps goals and ranges as rows with a name. A flow that was written by hand may give them as a message does. */
export function readFormWishes(settings: SettingsReader): Wishes {
  const read = <Value>(
    what: string,
    ofRow: (entry: SettingsReader) => Value,
    ofValue: (given: unknown, name: string) => Value,
  ) =>
    Array.isArray(settings.given(what))
      ? [...settings.sections(what, 'name')].map(([name, entry]): [string, Value] => [name, ofRow(entry)])
      : byName(settings.given(what), what, ofValue);
  return {
    goals: read('goals', readGoal, goalOf),
    ranges: [...read('ranges', readRange, rangeOf), ...byName(settings.given('fixed'), 'fixed', fixedOf)],
    count: settings.number('count', COUNT),
    extrapolate: settings.flag('extrapolate') ?? false,
  };
}

/** The form's wishes, narrowed by a message's. An inject node's timestamp asks for nothing more. */
export function narrowed(form: Wishes, payload: unknown): Wishes {
  if (isAbsent(payload) || typeof payload === 'number' || payload === true) return form;
  const words = ['goals', 'fixed', 'ranges', 'count', 'extrapolate'];
  const request = readerOf(payload, 'request', words, '{goals, fixed, ranges}');
  const { goals, fixed, ranges } = payload as Row;
  return {
    goals: [...form.goals, ...byName(goals, 'goals', goalOf)],
    ranges: [...form.ranges, ...byName(ranges, 'ranges', rangeOf), ...byName(fixed, 'fixed', fixedOf)],
    count: request.number('count', COUNT) ?? form.count,
    extrapolate: request.flag('extrapolate') ?? form.extrapolate,
  };
}
