import { randomUUID } from 'node:crypto';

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

function lagAt({ value, lags }: Track, lagTimes: number[], wanted: number): number {
  const [times, values] = [
    [0, ...lagTimes],
    [value, ...lags],
  ];
  const above = times.findIndex((time) => time >= wanted);
  if (above < 0) return values[values.length - 1];
  const share = (wanted - times[above - 1]) / (times[above] - times[above - 1]);
  return values[above - 1] + share * (values[above] - values[above - 1]);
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
