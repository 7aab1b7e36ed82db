import { randomUUID } from 'node:crypto';
import { clamp, sum } from '../../statistics';

/** What is remembered of one numeric input during a run. */
export interface Track {
  name: string;
  start: number;
  value: number;
  time: number;
  /** The input as each of the run's `lagTimes` has smoothed it. */
  lags: number[];
  /** How long after the run's start its first good value came. */
  delay: number;
  unchangedSince: number;
  repeats: number;
}

/** The history of one run of the machine. It is plain data, so that it can be stored. */
export interface Run {
  id: string;
  records: number;
  startTime: number;
  lastTime: number;
  /** What those times are counted in: dates, a column's name, or nothing for records. */
  timeUnit?: string;
  lagTimes: number[];
  /** In the order of the model's numeric inputs; null until an input has given a good value. */
  tracks: (Track | null)[];
  /** The tracks of the run that expired, kept until this run's first record shows whether the machine has cooled. */
  before?: (Track | null)[];
  startedWarm: boolean;
}

export function newRun(): Run {
  return { id: randomUUID(), records: 0, startTime: 0, lastTime: 0, lagTimes: [], tracks: [], startedWarm: false };
}

export function expire(run: Run): void {
  Object.assign(run, newRun(), { before: run.before ?? run.tracks });
}

export function startTrack(name: string, value: number, time: number, run: Run): Track {
  const lags = run.lagTimes.map(() => value);
  return { name, start: value, value, time, lags, delay: time - run.startTime, unchangedSince: time, repeats: 0 };
}

/**
 * Moves a track on to a new value. Each lag is a first-order thermal mass, solved exactly for a straight line
 * between two readings, so its value does not depend on how often the input is sampled.
 */
export function advance(track: Track, value: number, time: number, lagTimes: number[]): void {
  const { lags, value: previous } = track;
  for (let k = 0; k < lags.length && time > track.time; k++) {
    const elapsed = (time - track.time) / lagTimes[k];
    const caughtUp = -Math.expm1(-elapsed);
    lags[k] = value - ((value - previous) * caughtUp) / elapsed + (lags[k] - previous) * (1 - caughtUp);
  }
  track.repeats = value === previous ? track.repeats + 1 : 0;
  if (value !== previous) track.unchangedSince = time;
  track.value = value;
  track.time = time;
}

/** A lag that was not kept, from the polynomial through the four nearest that were, over the log of their times. */
function lagAt({ value, lags }: Track, lagTimes: number[], wanted: number): number {
  if (lags.length === 0) return value;
  const at = Math.log(clamp(wanted, lagTimes[0] / 2, lagTimes[lagTimes.length - 1] * 2));
  const points = lags.map((lag, k) => ({ x: Math.log(lagTimes[k]), lag }));
  const nearest = points.sort((a, b) => Math.abs(a.x - at) - Math.abs(b.x - at)).slice(0, 4);
  const term = ({ x, lag }: (typeof points)[number]) =>
    nearest.reduce((product, other) => (other.x === x ? product : (product * (at - other.x)) / (x - other.x)), lag);
  return sum(nearest.map(term));
}

/** Carries a run over to a model with other inputs or lags, so that a new model does not take a warm machine for cold. */
export function fitRunToModel(run: Run, names: string[], lagTimes: number[]): void {
  const sameLags = lagTimes.length === run.lagTimes.length && lagTimes.every((time, k) => time === run.lagTimes[k]);
  if (
    sameLags &&
    names.length === run.tracks.length &&
    run.tracks.every((track, i) => !track || track.name === names[i])
  )
    return;
  run.tracks = names.map((name) => {
    const track = run.tracks.find((candidate) => candidate?.name === name);
    return track ? { ...track, lags: lagTimes.map((time) => lagAt(track, run.lagTimes, time)) } : null;
  });
  run.lagTimes = lagTimes;
}
