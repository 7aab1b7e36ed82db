import { clamp, quantile } from '../../statistics';
import { rounded } from '../../values';
import { usualRange } from './inputs';
import type { Limits, OffsetRule } from './settings';

/**
 * Limits in the target's own unit, from what a model predicts over its training log. Predictions are used rather than
 * measurements, so that a gauge's noise and slips do not widen them. `changes` are from each row to the next of a run.
 */
export function proposeLimits(predicted: Float64Array, changes: Float64Array): Limits {
  const [low, high] = usualRange(predicted);
  const span = high - low;
  const change = (share: number) => (changes.length > 0 ? quantile(changes, share) : span);
  return {
    // Zero lies within them, since a register starts there.
    min: Math.min(0, low - span / 2),
    max: Math.max(0, high + span / 2),
    maxStep: rounded(clamp(change(0.99), span / 20, span / 4), 2),
    deadBand: rounded(span / 200, 2),
    approvalLimit: rounded(Math.max(1.5 * change(0.999), span / 4), 2),
  };
}

/** The user's limits, and where there are none the proposed ones, turned into the unit of the offset. */
export function limitsInForce(rule: OffsetRule, proposed: Limits): Limits {
  const ends = [proposed.min * rule.factor, proposed.max * rule.factor];
  const size = Math.abs(rule.factor);
  return {
    min: rule.min ?? Math.min(...ends) + 0,
    max: rule.max ?? Math.max(...ends) + 0,
    maxStep: rule.maxStep ?? proposed.maxStep * size,
    deadBand: rule.deadBand ?? proposed.deadBand * size,
    approvalLimit: rule.approvalLimit ?? proposed.approvalLimit * size,
  };
}
