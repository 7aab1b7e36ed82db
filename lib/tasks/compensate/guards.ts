// From a prediction to an offset. Nothing here reads a message, so no message can loosen a limit.
import type { Reason } from '../../results';
import { clamp } from '../../statistics';
import { brief } from '../../words';
import type { Limits } from './settings';

/** One target's situation, all in the unit of the offset. */
export interface Axis {
  name: string;
  limits: Limits;
  /** The offset that the prediction asks for. */
  wanted: number;
  /** The offset that steps count from. */
  base: number;
  /** What was wanted when an offset last went out. Absent before the first. */
  accepted?: number;
  /** What a run usually wants at its start. Present only for the first offset of a run that began cold. */
  atRunStart?: [number, number];
}

export function limitReasons(axes: Axis[]): Reason[] {
  return axes.flatMap(({ name, wanted, limits: { min, max } }) => {
    // Written so that NaN is outside.
    if (wanted >= min && wanted <= max) return [];
    return {
      code: 'beyond-limit',
      message: `The offset for '${name}' would be ${brief(wanted)}, outside ${brief(min)} to ${brief(max)}.`,
    };
  });
}

function stepped({ wanted, base, limits: { deadBand, maxStep } }: Axis): number {
  const distance = Math.abs(wanted - base);
  if (distance <= deadBand) return base;
  return distance <= maxStep ? wanted : base + Math.sign(wanted - base) * maxStep;
}

/** Always within the limits. From a base outside them that can take more than a step, which needs approval. */
export const nextOffset = (axis: Axis): number => clamp(stepped(axis), axis.limits.min, axis.limits.max);

export function approvalReasons(axes: Axis[]): Reason[] {
  return axes.flatMap((axis) => {
    const { name, wanted, base, accepted, atRunStart, limits } = axis;
    const isNear = (level: number) => Math.abs(wanted - level) <= limits.approvalLimit;
    const offset = nextOffset(axis);
    if (offset !== stepped(axis) && Math.abs(offset - base) > limits.maxStep) {
      const message = `The offset for '${name}' stands at ${brief(base)}, outside its limits, and would leap to ${brief(offset)}.`;
      return { code: 'needs-approval', message };
    }
    if (accepted === undefined || isNear(accepted) || (atRunStart && isNear(clamp(wanted, ...atRunStart)))) return [];
    const message = `The offset wanted for '${name}' jumped from ${brief(accepted)} to ${brief(wanted)}, by more than ${brief(limits.approvalLimit)}.`;
    return { code: 'needs-approval', message };
  });
}
