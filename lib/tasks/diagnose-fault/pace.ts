// Notices a gap in time between one machine's messages.
import { toCell } from '../../table/cells';
import { toMoment } from '../../table/record';
import type { Request } from '../task';
import type { Clock } from './clock';
import type { DiagnoseSettings } from './settings';

export type Stamps = Pick<Request, 'timestamp' | 'receivedAt'>;

const REMEMBERED = 9;
/** A lost message doubles the interval, and jitter should not. */
const LATE = 1.5;
/** Messages are held up on their way far more than a source's own clock is. */
const SLACK_MS = { stamped: 2, arrived: 2000 };
/** Until the pace is known. A slower source loses one message to it. */
const FIRST_PAUSE_MS = 10_000;

export class Pace {
  private last: { time: number; count: number } | undefined;
  /** The latest intervals, per sample. */
  private steps: number[] = [];

  /** `longest` is told the length of the longer message, as a time may mark a block's start or its end. */
  private advance(time: number, count: number, longest: (count: number) => number, mayFall = false): boolean {
    const { last } = this;
    this.last = { time, count };
    if (!last) return false;
    const interval = time - last.time;
    const isGap = (interval < 0 && !mayFall) || interval > longest(Math.max(count, last.count));
    if (interval >= 0) this.steps = [interval / count, ...this.steps].slice(0, REMEMBERED);
    return isGap;
  }

  /** For samples that carry the time column of training. */
  gapByClock(time: number, count: number, { step, longestStep }: Clock): boolean {
    return this.advance(time, count, (samples) => LATE * (samples - 1) * step + longestStep);
  }

  gapByMessage(stamps: Stamps, count: number, settings: DiagnoseSettings, sampleRate: number | undefined): boolean {
    const stamp = toCell(stamps.timestamp, settings.table.gaps);
    const time = stamp === null ? stamps.receivedAt : toMoment(stamp, 'msg.timestamp');
    const slack = stamp === null ? SLACK_MS.arrived : SLACK_MS.stamped;
    const usual: number | undefined = this.steps.toSorted((a, b) => a - b)[(this.steps.length - 1) >> 1];
    const step = sampleRate ? 1000 / sampleRate : usual;
    const longest = (samples: number) =>
      settings.maxPauseMs ?? (step === undefined ? FIRST_PAUSE_MS : (LATE * samples + 1) * step + slack);
    return this.advance(time, count, longest, stamp === null);
  }
}
