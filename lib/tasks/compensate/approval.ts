import { randomUUID } from 'node:crypto';
import { MachiningError } from '../../errors';
import { describe } from '../../words';
import type { Axis } from './guards';

interface Offer {
  id: string;
  expiresAt: number;
  axes: Axis[];
  approved: boolean;
}

/** The one jump that waits for a person. A restart forgets it, and the next record raises it anew. */
export class Approval {
  private offer: Offer | undefined;

  constructor(private readonly expiryMs: number) {}

  /** An offer covers the jump that it showed. Should the prediction or the register move on, it is another jump. */
  private covering(axes: Axis[], now: number): Offer | undefined {
    const { offer } = this;
    if (!offer || now > offer.expiresAt || offer.axes.length !== axes.length) return undefined;
    const same = axes.every(({ name, wanted, base, limits }, i) => {
      const shown = offer.axes[i];
      const stayed =
        Math.abs(wanted - shown.wanted) <= limits.approvalLimit && Math.abs(base - shown.base) <= limits.maxStep;
      return name === shown.name && stayed;
    });
    return same ? offer : undefined;
  }

  /** The offer for this jump, made now unless it stands already. */
  offerFor(axes: Axis[], now: number): Offer {
    this.offer = this.covering(axes, now) ?? {
      id: randomUUID().slice(0, 8),
      expiresAt: now + this.expiryMs,
      axes,
      approved: false,
    };
    return this.offer;
  }

  approve(id: unknown, now: number): Offer {
    const { offer } = this;
    if (!offer || offer.id !== id) {
      throw new MachiningError(
        'refused',
        `No waiting offset has this id (got ${describe(id)}). It is in msg.details.approval.id on output 2.`,
      );
    }
    if (now > offer.expiresAt)
      throw new MachiningError('refused', `The offset ${offer.id} has expired. The next record brings a new id.`);
    offer.approved = true;
    offer.expiresAt = now + this.expiryMs;
    return offer;
  }

  withdraw(): void {
    this.offer = undefined;
  }
}
