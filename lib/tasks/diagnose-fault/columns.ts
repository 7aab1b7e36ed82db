// Which column of a table plays which part.
import { MachiningError } from '../../errors';
import type { Table } from '../../table/table';
import { listNames } from '../../words';
import { holdsCategories, inputNames, isCounter } from '../input-columns';
import type { DiagnoseSettings } from './settings';

export interface Roles {
  inputs: { name: string; isCategory: boolean }[];
  label: string | undefined;
  group: string | undefined;
  time: string | undefined;
}

/** Fields that `learn` adds to its rows. A new take begins wherever samples did not follow on from those before. */
export const [LABEL_FIELD, RUN_FIELD, TAKE_FIELD] = ['$label', '$run', '$take'];

const USUAL_LABELS = ['label', 'class', 'fault', 'condition'];
const USUAL_GROUPS = ['run', 'recording'];
const USUAL_TIMES = ['time', 'timestamp', 'datetime'];

/** The first of `wanted` that is among `names`, in any case. */
const findName = (names: readonly string[], wanted: string[]) =>
  wanted.map((word) => names.find((name) => name.toLowerCase() === word)).find(Boolean);

export function findRoles(
  names: readonly string[],
  settings: DiagnoseSettings,
  trained?: Roles,
): Omit<Roles, 'inputs'> {
  if (names.includes(LABEL_FIELD)) return { label: LABEL_FIELD, group: RUN_FIELD, time: undefined };
  const { inputs, label, group, time } = settings;
  const free = names.filter((name) => ![...inputs, label, group, time].includes(name));
  const guess = (before: string | undefined, usual: string[]) =>
    free.find((name) => name === before) ?? findName(free, usual);
  return {
    label: label ?? guess(trained?.label, USUAL_LABELS),
    group: group ?? guess(trained?.group, USUAL_GROUPS),
    time: time ?? guess(trained?.time, USUAL_TIMES),
  };
}

/** Unless inputs are named, text is left out: beside signals it is mostly a note that gives the answer away. */
export function findInputs(table: Table, roles: Omit<Roles, 'inputs'>, settings: DiagnoseSettings): Roles['inputs'] {
  const { inputs: named, categories } = settings;
  const isUnfit = (name: string) =>
    !categories.includes(name) && (table.column(name).kind === 'text' || isCounter(table.column(name).asNumbers()));
  const others = [roles.label, roles.group, roles.time, TAKE_FIELD];
  const unfit = named.length > 0 ? [] : table.names.filter((name) => !others.includes(name) && isUnfit(name));
  return inputNames(table, named, roles.label ? [roles.label] : [], [...others, ...unfit]).map((name) => ({
    name,
    isCategory: holdsCategories(table, name, categories),
  }));
}

export function guessColumns(table: Table, settings: DiagnoseSettings): Record<string, string | string[] | undefined> {
  const roles = findRoles(table.names, settings);
  const free = table.names.filter((name) => !Object.values(roles).includes(name));
  const label =
    roles.label ?? free.findLast((name) => table.column(name).kind === 'text' && !table.column(name).isLabel);
  return { ...roles, label, inputs: free.filter((name) => table.column(name).kind === 'number') };
}

/** Data without labels counts as healthy, which would be a bad mistake if its labels had only been overlooked. */
export function checkUnlabelled(table: Table, { inputs, group, time }: Roles): void {
  const used = [group, time, ...inputs.map(({ name }) => name)];
  const suspects = table.names.filter((name) => {
    if (used.includes(name) || table.column(name).kind !== 'text' || table.column(name).isLabel) return false;
    return new Set(table.column(name).asCategories()).size > 1;
  });
  if (suspects.length === 0) return;
  throw new MachiningError(
    'bad-setting',
    `Name the column of classes in the setting label; ${listNames(suspects)} could be it. If all rows are healthy, add a column 'label' that says 'normal'.`,
  );
}
