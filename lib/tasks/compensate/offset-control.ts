import { MachiningError } from '../../errors';
import type { Reason } from '../../results';
import { listNames } from '../../words';
import { ATTENTION, GO, REPORT, type Output } from '../task';
import { Approval } from './approval';
import { approvalReasons, limitReasons, nextOffset, type Axis } from './guards';
import { offsetOf, type Machine, type Offsets, type Position } from './machine';
import type { Forecast } from './model';
import { limitsInForce } from './proposed-limits';
import { ReadBack } from './read-back';
import type { CompensateSettings, Limits, OffsetRule } from './settings';
import type { TargetState } from './state';

interface Channel {
  target: TargetState;
  rule: OffsetRule;
  limits: Limits;
}

const SHADOW: Reason = {
  code: 'shadow',
  message: 'Shadow mode is on, so nothing is sent. The offset would be details.wouldSend.',
};

/** For a target that no model has learned, and whose offset therefore never moves. */
const NO_PROPOSAL: Limits = { min: -Infinity, max: Infinity, maxStep: 0, deadBand: 0, approvalLimit: 0 };

const byName = (axes: Axis[], value: (axis: Axis) => number): Offsets =>
  Object.fromEntries(axes.map((axis) => [axis.name, value(axis)]));

/** Decides what may be sent to one machine, and keeps track of what was. */
export class OffsetControl {
  readonly readBack: ReadBack;
  private readonly approval: Approval;
  private channels: Channel[] = [];
  /** Where the offsets would stand. It is never stored, so leaving shadow mode starts from what was really sent. */
  private shadowPosition: Position | undefined;
  private lastHold = '';

  constructor(
    private readonly settings: CompensateSettings,
    private readonly machine: Machine,
  ) {
    this.readBack = new ReadBack(settings.confirmTimeoutMs);
    this.approval = new Approval(settings.approvalExpiryMs);
  }

  async useTargets(targets: TargetState[]): Promise<void> {
    await this.machine.keepFirstProposals(targets);
    this.approval.withdraw();
    this.channels = targets.map((target) => {
      const rule = this.settings.ruleFor(target.name);
      return { target, rule, limits: limitsInForce(rule, this.machine.proposedLimits(target.name) ?? NO_PROPOSAL) };
    });
  }

  get targetNames(): string[] {
    return this.channels.length > 0 ? this.channels.map(({ target }) => target.name) : this.settings.targets;
  }

  get limits(): Record<string, Limits> {
    return Object.fromEntries(this.channels.map(({ target, limits }) => [target.name, limits]));
  }

  get lastSafe(): Offsets {
    return Object.fromEntries(
      this.targetNames.map((name) => [name, offsetOf(this.machine.memory.sent?.offsets, name) ?? 0]),
    );
  }

  /** The offset that the machine has now, as far as is known. */
  applied(target: string): number | undefined {
    const confirmed = this.settings.readBack ? offsetOf(this.readBack.values, target) : undefined;
    return confirmed ?? offsetOf(this.machine.memory.sent?.offsets, target);
  }

  private axes(values: number[]): Axis[] {
    const { run, sent } = this.machine.memory;
    const position = this.shadowPosition ?? sent;
    const startsCold = position?.runId !== run.id && !run.startedWarm;
    return this.channels.map(({ target: { name, atRunStart, learnable }, rule: { factor, gain }, limits }, t) => {
      const base = offsetOf(this.shadowPosition?.offsets, name) ?? this.applied(name) ?? 0;
      if (!learnable) return { name, limits, wanted: base, base };
      // Adding 0 turns -0 into 0.
      const toOffset = (value: number) => value * factor * gain + 0;
      const [low, high] = (factor > 0 ? atRunStart : atRunStart.toReversed()).map(toOffset);
      return {
        name,
        limits,
        wanted: toOffset(values[t]),
        base,
        accepted: offsetOf(position?.wanted, name),
        atRunStart: startsCold ? [low, high] : undefined,
      };
    });
  }

  /** A mistyped name would otherwise leave a target without the limits meant for it. */
  checkSettings(): void {
    const stray = this.settings.customised.find((name) => !this.targetNames.includes(name));
    if (stray === undefined) return;
    throw new MachiningError(
      'bad-setting',
      `The setting offsets names '${stray}', but the model's targets are ${listNames(this.targetNames)}.`,
    );
  }

  private readBackReasons(axes: Axis[]): Reason[] {
    const { readBack, shadow } = this.settings;
    const unread =
      readBack && !shadow ? axes.filter(({ name }) => offsetOf(this.readBack.values, name) === undefined) : [];
    const message = (name: string) => `Read-back is on, and no confirm has yet said what the PLC holds for '${name}'.`;
    return unread.map(({ name }) => ({ code: 'no-read-back', message: message(name) }));
  }

  /** `facts` go into the audit log with the outcome. */
  decide(forecast: Forecast, now: number, facts: { version: number; inputs: unknown }): Output {
    const axes = this.axes(forecast.values);
    const details = { ...forecast.details, version: facts.version };
    const logged = { ...facts, predicted: details.predicted };
    const doubts = [...forecast.reasons, ...limitReasons(axes), ...this.readBackReasons(axes)];
    if (doubts.length > 0) return this.hold(doubts, now, details, logged);

    const jumps = approvalReasons(axes);
    const offer = jumps.length > 0 ? this.approval.offerFor(axes, now) : undefined;
    if (offer && !offer.approved) {
      const approval = {
        id: offer.id,
        expiresAt: new Date(offer.expiresAt).toISOString(),
        wanted: byName(offer.axes, (axis) => axis.wanted),
      };
      return this.hold(jumps, now, { ...details, approval }, logged);
    }

    const { memory } = this.machine;
    const offsets = byName(axes, nextOffset);
    const position = { offsets, wanted: byName(axes, (axis) => axis.wanted), runId: memory.run.id };
    this.machine.log(this.settings.shadow ? 'shadow' : 'sent', now, { ...position, ...logged });
    this.approval.withdraw();
    this.lastHold = '';
    if (this.settings.shadow) {
      this.shadowPosition = position;
      return {
        port: ATTENTION,
        payload: this.lastSafe,
        details: { ...details, wouldSend: offsets, reasons: [SHADOW] },
      };
    }
    memory.sent = { ...position, offsets: { ...memory.sent?.offsets, ...offsets } };
    if (!this.settings.readBack) return { port: GO, payload: offsets, details: { ...details, reasons: [] } };
    this.readBack.expectReply(Object.keys(offsets), now);
    return { port: GO, payload: offsets, details: { ...details, reasons: [], confirmed: this.readBack.inOrder } };
  }

  /** A hold is logged when its cause changes, so that a long one does not push sent offsets out of the log. */
  private hold(reasons: Reason[], now: number, details: object = {}, facts: object = {}): Output {
    const cause = reasons.map(({ code }) => code).join();
    if (cause !== this.lastHold) this.machine.log('held', now, { reasons, ...facts });
    this.lastHold = cause;
    return { port: ATTENTION, payload: this.lastSafe, details: { ...details, reasons } };
  }

  approve(id: unknown, now: number): Output {
    const offer = this.approval.approve(id, now);
    const wanted = byName(offer.axes, (axis) => axis.wanted);
    this.machine.log('approved', now, { id: offer.id, wanted });
    return {
      port: REPORT,
      payload: { summary: 'Approved. The next record moves the offset.', approved: offer.id, wanted },
    };
  }

  confirm(values: Offsets, now: number): Output {
    const toleranceOf = (name: string) => {
      const { rule, limits } = this.channels.find(({ target }) => target.name === name) ?? {};
      // By default, enough for the rounding of a register that is fine enough for the step limit.
      return rule?.confirmTolerance ?? (limits?.maxStep ?? 0) / 10;
    };
    const sent = this.settings.shadow ? undefined : this.machine.memory.sent?.offsets;
    const mismatches = this.readBack.receive(values, sent, toleranceOf);
    if (mismatches.length > 0) return this.hold(mismatches, now, { readBack: values });
    return { port: REPORT, payload: { confirmed: true, readBack: values } };
  }

  flagSilence(now: number): Output[] {
    const silence = this.readBack.silence(now);
    return silence ? [this.hold([silence], now)] : [];
  }
}
