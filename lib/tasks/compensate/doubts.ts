// The reasons not to trust a live record.
import type { Reason } from '../../results';
import { brief } from '../../words';
import { missingInput, outOfRange, unseenCategory } from '../reports';
import type { Reading } from './feature-layout';
import { isInRange, type Inputs } from './inputs';
import type { Run } from './run';
import type { CompensateState } from './state';
import type { Clock } from './timeline';

/** An input is frozen after this many times the longest that training saw it unchanged, and this many records. */
const FROZEN_TIMES = 5;
const FROZEN_RECORDS = 30;
/** A rise is still right if its input joined the run within this share of the slowest lag. */
const LATE_SHARE = 0.05;

export function timeDoubt({ column, dates, repeats }: Clock, time: number, run: Run): Reason | undefined {
  if (Number.isNaN(time)) return missingInput(column ?? 'time');
  if (run.records === 0 || time > run.lastTime || (time === run.lastTime && repeats)) return undefined;
  const shown = (moment: number) => (dates ? new Date(moment).toISOString() : moment);
  const message = `'${column}' is ${shown(time)}, no later than the ${shown(run.lastTime)} before it. For a new run, set msg.reset.`;
  return { code: 'stale-input', message };
}

export function valueDoubts({ numbers, categories }: Inputs, reading: Reading): Reason[] {
  const reasons: Reason[] = [];
  numbers.forEach((input, i) => {
    const { name, low, high } = input;
    const value = reading.numbers[i];
    if (isInRange(input, value)) return;
    reasons.push(Number.isNaN(value) ? missingInput(name) : outOfRange(name, value, low, high));
  });
  categories.forEach(({ name, levels }, i) => {
    const value = reading.categories[i];
    if (value === null) reasons.push(missingInput(name));
    else if (!levels.includes(value)) reasons.push(unseenCategory(name, value));
  });
  return reasons;
}

export function historyDoubts({ inputs, history, clock }: CompensateState, run: Run, setpoints: string[]): Reason[] {
  const reasons: Reason[] = [];
  const lateAfter = Math.max(3 * clock.step, LATE_SHARE * (history?.lagTimes.at(-1) ?? 0));
  inputs.numbers.forEach(({ name, longestUnchanged = Infinity }, i) => {
    const track = run.tracks[i];
    if (!track) return;
    const isFrozen =
      track.repeats >= FROZEN_RECORDS && track.time - track.unchangedSince > FROZEN_TIMES * longestUnchanged;
    if (isFrozen && !setpoints.includes(name)) {
      const message = `'${name}' has stayed at ${brief(track.value)} for far longer than in training. If it is no sensor, list it in setpoints.`;
      reasons.push({ code: 'frozen-input', message });
    }
    if (history?.rises && track.delay > lateAfter) {
      const message = `'${name}' had no good value when this run began, so its rise is unknown. Set msg.reset at the next cold start.`;
      reasons.push({ code: 'history-incomplete', message });
    }
  });
  return reasons;
}
