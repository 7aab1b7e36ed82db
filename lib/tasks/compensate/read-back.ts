import type { Reason } from '../../results';
import { brief } from '../../words';
import { offsetOf, type Offsets } from './machine';

/** What the PLC says that it holds. It is not stored: after a restart, only a fresh reading counts. */
export class ReadBack {
  values: Offsets = {};
  /** When the oldest offset that has had no reply was sent. */
  private waitingSince: number | undefined;
  private unanswered = new Set<string>();
  private silenceFlagged = false;
  private mismatched = false;

  constructor(private readonly timeoutMs: number) {}

  /** False from a mismatch or a silence until a reply agrees. */
  get inOrder(): boolean {
    return !this.mismatched && !this.silenceFlagged;
  }

  get deadline(): number | undefined {
    return this.waitingSince === undefined || this.silenceFlagged ? undefined : this.waitingSince + this.timeoutMs;
  }

  expectReply(targets: string[], now: number): void {
    this.waitingSince ??= now;
    for (const target of targets) this.unanswered.add(target);
  }

  /** The PLC could not say what it holds, so the last value may be wrong, as after its restart. */
  forget(target: string): void {
    delete this.values[target];
  }

  /** Takes the values read from the PLC, and gives the ways in which they differ from those sent. */
  receive(values: Offsets, sent: Offsets | undefined, toleranceOf: (target: string) => number): Reason[] {
    this.values = { ...this.values, ...values };
    for (const target of Object.keys(values)) this.unanswered.delete(target);
    if (this.unanswered.size === 0) [this.waitingSince, this.silenceFlagged] = [undefined, false];
    const reasons = Object.entries(values).flatMap(([target, value]) => {
      const expected = offsetOf(sent, target) ?? value;
      if (Math.abs(value - expected) <= toleranceOf(target)) return [];
      return {
        code: 'read-back-mismatch',
        message: `'${target}' was sent as ${brief(expected)}, but the PLC holds ${brief(value)}.`,
      };
    });
    this.mismatched = reasons.length > 0;
    return reasons;
  }

  /** Given once, when the deadline has passed. */
  silence(now: number): Reason | undefined {
    if (now < (this.deadline ?? Infinity)) return undefined;
    this.silenceFlagged = true;
    return {
      code: 'unconfirmed',
      message: `No read-back came within ${this.timeoutMs / 1000} s of an offset. It may not have arrived.`,
    };
  }
}
