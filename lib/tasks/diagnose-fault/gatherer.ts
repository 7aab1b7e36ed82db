// Turns what `learn` is given into rows of the training set.
import { randomUUID } from 'node:crypto';
import { MachiningError, mustBe } from '../../errors';
import type { Cell } from '../../table/cells';
import { isRecord, type Row } from '../../values';
import { isCategory } from '../input-columns';
import type { Request } from '../task';
import type { Input } from './channels';
import { findRoles, LABEL_FIELD, RUN_FIELD, TAKE_FIELD } from './columns';
import { Pace } from './pace';
import { readSamples, type Field } from './samples';
import type { DiagnoseSettings } from './settings';

/** What one machine has sent since its last reset. */
export class Gatherer {
  private readonly run = randomUUID().slice(0, 8);
  private readonly pace = new Pace();
  private take = 0;

  constructor(private readonly settings: DiagnoseSettings) {}

  /** `channels` are the active model's, if there is one. */
  rowsOf(request: Request, channels: Input[] | undefined): Row[] {
    const { settings } = this;
    const { payload } = request;
    const first: unknown = Array.isArray(payload) ? payload[0] : payload;
    const names = isRecord(first) ? Object.keys(first) : [];
    const { label = LABEL_FIELD, group = RUN_FIELD, time } = findRoles(names, settings);
    const free = names.filter((name) => ![label, group, time].includes(name));
    const inputs = settings.inputs.length > 0 ? settings.inputs : (channels?.map(({ name }) => name) ?? free);
    if (inputs.length === 0)
      throw mustBe('bad-record', 'The payload', 'an object with values for each channel', payload);
    const categories = [...settings.categories, ...(channels ?? []).filter(isCategory).map(({ name }) => name)];
    const isNumber = (name: string) => !categories.includes(name) && settings.window !== 1 && free !== inputs;
    const fields = [
      ...[label, group].map((name): Field => ({ name, kind: 'category', optional: true })),
      ...inputs.map((name): Field => ({ name, kind: isNumber(name) ? 'number' : 'any' })),
    ];
    const samples = readSamples(payload, fields, settings.table.gaps);
    const [labels, runs, ...columns] = samples.columns as Cell[][];
    const given =
      typeof request.label === 'string' || typeof request.label === 'number' ? String(request.label).trim() : '';
    if (!given && labels.includes(null)) {
      throw new MachiningError(
        'bad-record',
        `The class is missing. Give it in msg.label, or in the field '${settings.label ?? 'label'}'.`,
      );
    }
    if (this.pace.gapByMessage(request, samples.length, settings, settings.sampleRate)) this.take++;
    return labels.map((own, i) => ({
      ...Object.fromEntries(inputs.map((name, input) => [name, columns[input][i]])),
      [LABEL_FIELD]: own ?? given,
      [RUN_FIELD]: runs[i] ?? this.run,
      [TAKE_FIELD]: this.take,
    }));
  }
}
