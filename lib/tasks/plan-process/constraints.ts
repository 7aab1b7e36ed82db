// What a planner asks of a route, by the names of operations.
import { MachiningError, mustBe } from '../../errors';
import type { SettingsReader } from '../../settings';
import { isAbsent, isRecord } from '../../values';
import { listNames } from '../../words';

export interface Constraints {
  first: string[];
  require: string[];
  forbid: string[];
  /** Where a route has both, every step of the one comes before every step of the other. */
  precede: [before: string, after: string][];
}

export const NO_CONSTRAINTS: Constraints = { first: [], require: [], forbid: [], precede: [] };
const KINDS = Object.keys(NO_CONSTRAINTS);

export const readFormConstraints = (settings: SettingsReader): Constraints => ({
  first: settings.names('first'),
  require: settings.names('require'),
  forbid: settings.names('forbid'),
  precede: settings.entries('precede').map((entry) => {
    const side = (name: string) => entry.text(name) ?? entry.refuse(name, 'an operation');
    return [side('before'), side('after')];
  }),
});

function namesIn(given: unknown, kind: string): string[] {
  const list: unknown[] = Array.isArray(given) ? given : isAbsent(given) ? [] : [given];
  return list.map((name) => {
    if (typeof name === 'string' || typeof name === 'number') return String(name).trim();
    throw mustBe('bad-value', `Each of constraints.${kind}`, "an operation's name", name);
  });
}

/** Takes `[a, b]` or `{before, after}`, or a list of those. A longer list is a chain. */
function pairsIn(given: unknown): Constraints['precede'] {
  if (isAbsent(given)) return [];
  const isList = Array.isArray(given) && given.every((each) => typeof each === 'object');
  return (isList ? (given as unknown[]) : [given]).flatMap((each) => {
    const chain = namesIn(isRecord(each) ? [each.before, each.after] : each, 'precede');
    if (chain.length < 2) throw mustBe('bad-value', 'Each of constraints.precede', 'two operations in order', each);
    return chain.slice(1).map((after, i): [string, string] => [chain[i], after]);
  });
}

/** The form's and a message's constraints hold together. */
export function withMessage(form: Constraints, given: unknown): Constraints {
  if (isAbsent(given)) return form;
  if (!isRecord(given)) throw mustBe('bad-value', 'constraints', `an object with any of ${listNames(KINDS)}`, given);
  const unknown = Object.keys(given).find((kind) => !KINDS.includes(kind));
  if (unknown) throw new MachiningError('bad-value', `The constraint '${unknown}' is none of ${listNames(KINDS)}.`);
  const first = namesIn(given.first, 'first');
  const clash = first.findIndex((name, i) => (form.first[i] ?? name).toLowerCase() !== name.toLowerCase());
  if (clash >= 0) {
    const message = `The constraints contradict each other: step ${clash + 1} is '${form.first[clash]}' in the form, and '${first[clash]}' in the message.`;
    throw new MachiningError('bad-value', message);
  }
  return {
    first: first.length > form.first.length ? first : form.first,
    require: [...form.require, ...namesIn(given.require, 'require')],
    forbid: [...form.forbid, ...namesIn(given.forbid, 'forbid')],
    precede: [...form.precede, ...pairsIn(given.precede)],
  };
}
