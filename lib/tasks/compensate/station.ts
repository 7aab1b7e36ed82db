import { MachiningError } from '../../errors';
import type { Reason } from '../../results';
import { TrainingSet } from '../../store/training-set';
import { toCell } from '../../table/cells';
import { recordCell, recordNumber, toMoment, toRecord } from '../../table/record';
import type { Row } from '../../values';
import { listNames } from '../../words';
import type { ActiveModel, Output, Request, Station, StationPlace } from '../task';
import { senderFile } from './applied-offsets';
import { gaugedRow } from './gauged-row';
import { RUN_FIELD } from './log';
import { Machine } from './machine';
import type { CompensationModel } from './model';
import { OffsetControl } from './offset-control';
import { expire, newRun } from './run';
import type { CompensateSettings } from './settings';

/** A deployed compensate node: it reads messages, keeps the run going, and leaves offsets to `OffsetControl`. */
export class CompensateStation implements Station<CompensationModel> {
  private readonly machine: Machine;
  private readonly control: OffsetControl;
  private model: CompensationModel | undefined;
  private markedAsSender: boolean;

  constructor(
    private readonly settings: CompensateSettings,
    private readonly place: StationPlace,
  ) {
    this.markedAsSender = Boolean(place.isTrial);
    this.machine = new Machine(place.folder, settings.auditBytes);
    this.control = new OffsetControl(settings, this.machine);
  }

  async adopt({ model }: ActiveModel<CompensationModel>): Promise<void> {
    await this.control.useTargets(model.state.targets);
    this.model = model;
  }

  reset(): void {
    this.machine.memory.run = newRun();
    this.machine.memory.lastSeenAt = undefined;
    this.machine.saveSoon();
  }

  private expireOldHistory(now: number): void {
    const { memory } = this.machine;
    // A clock that was set back leaves the age unknown.
    if (Math.abs(now - (memory.lastSeenAt ?? now)) <= this.settings.historyExpiryMs) return;
    expire(memory.run);
    memory.lastSeenAt = undefined;
  }

  private measuredAt({ timestamp, receivedAt }: Request): number {
    const cell = toCell(timestamp, this.settings.table.gaps);
    return cell === null ? receivedAt : toMoment(cell, 'msg.timestamp', this.settings.table.dateOrder);
  }

  private ageDoubt(moments: number[], now: number): Reason | undefined {
    const { maxAgeMs } = this.settings;
    const age = moments.map((moment) => now - moment).find((ms) => Math.abs(ms) > maxAgeMs);
    if (age === undefined) return undefined;
    const state = age > 0 ? 'old' : 'ahead of this clock';
    const message = `The record is ${Math.round(Math.abs(age) / 1000)} s ${state}, and maxAgeSeconds is ${maxAgeMs / 1000}.`;
    return { code: 'stale-input', message };
  }

  /** The record with its time as a date, where the model's times are dates or no model has yet said otherwise. */
  private dated(record: Row, request: Request): Row {
    const { time, table } = this.settings;
    if (!time) return record;
    const cell = recordCell(record, time, table.gaps);
    if (this.model?.state.clock.dates ?? typeof cell !== 'number') {
      return {
        ...record,
        [time]: new Date(
          toMoment(cell ?? this.measuredAt(request), `The field '${time}'`, table.dateOrder),
        ).toISOString(),
      };
    }
    if (cell === null) throw new MachiningError('bad-record', `The record needs a value for '${time}'.`);
    return record;
  }

  async predict(request: Request, { model, version }: ActiveModel<CompensationModel>): Promise<Output[]> {
    const { settings, machine, control } = this;
    const { memory } = machine;
    const { clock } = model.state;
    control.checkSettings();
    const record = toRecord(request.payload, model.inputNames, model.timeNames);
    const measuredAt = this.measuredAt(request);
    const reading = model.read(record, settings, measuredAt);
    const now = this.place.now();
    const tooOld = this.ageDoubt(clock.dates ? [measuredAt, reading.time] : [measuredAt], now);

    this.expireOldHistory(now);
    const recordsBefore = memory.run.records;
    const forecast = await model.forecast(reading, memory.run, settings, tooOld);
    const names = clock.column ? [...model.inputNames, clock.column] : model.inputNames;
    const inputs = Object.fromEntries(names.map((name) => [name, recordCell(record, name, settings.table.gaps)]));
    if (memory.run.records !== recordsBefore) memory.lastSeenAt = now;
    if (memory.run.records > 0 && memory.opening?.runId !== memory.run.id) {
      memory.opening = { runId: memory.run.id, row: clock.dates ? this.dated(inputs, request) : inputs };
    }
    machine.saveSoon();
    if (!this.markedAsSender && !settings.shadow && forecast.reasons.length === 0) await this.markAsSender();
    return [control.decide(forecast, now, { version, inputs })];
  }

  private async markAsSender(): Promise<void> {
    const gain = Math.min(...this.control.targetNames.map((name) => this.settings.ruleFor(name).gain));
    await senderFile(this.place.modelFolder).write({ nodeId: this.place.nodeId, gain });
    this.markedAsSender = true;
  }

  private appliedNow(target: string): number {
    const applied = this.control.applied(target);
    const sender = applied === undefined ? senderFile(this.place.modelFolder).read()?.nodeId : undefined;
    if (sender === undefined || sender === this.place.nodeId) return applied ?? 0;
    const { appliedColumn } = this.settings.ruleFor(target);
    throw new MachiningError(
      'refused',
      `Node ${sender} sends this model's offsets. Send learn to it, or give '${appliedColumn}' in the record.`,
    );
  }

  learn(request: Request): Row {
    const { settings, machine } = this;
    const { memory } = machine;
    const applied = settings.targets.map((name) => settings.ruleFor(name).appliedColumn);
    const others = [...settings.table.names, ...applied, ...(this.model?.inputNames ?? [])];
    const record = this.dated(toRecord(request.payload, settings.inputs, others), request);
    // Bad values are refused now, rather than spoiling the set for every later training.
    this.model?.read(record, settings, request.receivedAt);
    const row = gaugedRow(record, settings, (target) => this.appliedNow(target));

    const now = this.place.now();
    this.expireOldHistory(now);
    memory.lastSeenAt = now;
    // Rises count from a run's first record, which is seldom one that gets gauged.
    const opening = memory.opening?.runId === memory.run.id && settings.history ? memory.opening.row : undefined;
    if (opening) memory.opening = { runId: memory.run.id };
    machine.saveSoon();
    const run = (settings.group && recordCell(record, settings.group, settings.table.gaps)) ?? memory.run.id;
    const rows = [...(opening ? [opening] : []), row].map((fields) => ({ ...fields, [RUN_FIELD]: run }));
    return new TrainingSet(this.place.modelFolder).add(rows);
  }

  command({ command, payload }: Request): Output[] {
    const { control } = this;
    const now = this.place.now();
    if (command === 'approve') return [control.approve(payload, now)];
    const record = toRecord(payload, control.targetNames);
    const values: [string, number][] = [];
    for (const name of control.targetNames.filter((target) => Object.hasOwn(record, target))) {
      const value = recordNumber(record, name, this.settings.table.gaps);
      if (Number.isNaN(value)) control.readBack.forget(name);
      else values.push([name, value]);
    }
    if (values.length === 0)
      throw new MachiningError(
        'bad-record',
        `confirm needs the value read back for ${listNames(control.targetNames)}.`,
      );
    return [control.confirm(Object.fromEntries(values), now)];
  }

  describe(): Record<string, unknown> {
    const { limits, lastSafe, readBack } = this.control;
    return {
      limits,
      offsets: lastSafe,
      readBack: readBack.values,
      shadow: this.settings.shadow,
      auditLog: this.machine.audit.path,
    };
  }

  wakeAt = (): number | undefined => this.control.readBack.deadline;

  wake = (): Output[] => this.control.flagSilence(this.place.now());

  close = (): Promise<void> => this.machine.close();
}
