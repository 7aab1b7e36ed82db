import { MachiningError } from '../../errors';
import { recordCell, recordNumber } from '../../table/record';
import type { Row } from '../../values';
import { listNames } from '../../words';
import { GAUGED_FIELD } from './log';
import type { CompensateSettings } from './settings';

/**
 * A gauged record as a training row: each target with the applied offset added back, so that it is the whole error.
 * The record's own applied offset counts before `appliedNow`, as a part may be gauged long after it was cut.
 */
export function gaugedRow(record: Row, settings: CompensateSettings, appliedNow: (target: string) => number): Row {
  const { gaps } = settings.table;
  for (const name of settings.inputs) recordCell(record, name, gaps);
  const gauged = settings.targets.flatMap((target) => {
    const { appliedColumn, factor } = settings.ruleFor(target);
    const [value, stated] = [target, appliedColumn].map((name) => recordNumber(record, name, gaps));
    if (Number.isNaN(value)) return [];
    const applied = Number.isNaN(stated) ? appliedNow(target) : stated;
    return { target, value, applied, whole: value + applied / factor };
  });
  if (gauged.length === 0) {
    throw new MachiningError(
      'bad-record',
      `learn needs a value for one of the targets (${listNames(settings.targets) || 'none are set'}).`,
    );
  }
  const appliedColumns = settings.targets.map((target) => settings.ruleFor(target).appliedColumn);
  return Object.fromEntries([
    ...Object.entries(record).filter(([name]) => !appliedColumns.includes(name)),
    ...gauged.map(({ target, whole }): [string, unknown] => [target, whole]),
    [GAUGED_FIELD, gauged.map(({ target, value, applied }) => ({ target, value, applied }))],
  ]);
}
