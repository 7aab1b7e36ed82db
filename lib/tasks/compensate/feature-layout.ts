import { nearestTrusted, type Inputs } from './inputs';
import { advance, fitRunToModel, startTrack, type Run } from './run';
import type { Timeline } from './timeline';

export interface History {
  /** Rising. */
  lagTimes: number[];
  /** Whether changes since the run's start are features. The lags are then counted from the start too. */
  rises: boolean;
}

/** One record's values, in the order of the model's inputs. NaN and null are gaps. */
export interface Reading {
  numbers: Float64Array;
  categories: (string | null)[];
  time: number;
}

/** A set of features that a learner may try. */
export interface View {
  name: string;
  columns: number[];
}

const MAX_LAGS = 5;

/** Lags from a quarter of a run down to a few samples, each a third of the last. */
export function chooseHistory({ runs, duration, clock }: Timeline): History {
  const lagTimes: number[] = [];
  for (let time = duration / 4; time >= 2 * clock.step && lagTimes.length < MAX_LAGS; time /= 3) lagTimes.unshift(time);
  // In a single run a rise is only the level less a constant, and nothing could check which of the two carries over.
  return { lagTimes, rises: runs.length > 1 };
}

/** Turns readings into features, by the same code in training and live: levels, categories, rises, then lags. */
export class FeatureLayout {
  readonly names: string[];
  readonly lagTimes: number[];
  private readonly numberNames: string[];
  private readonly firstRise: number;
  private readonly firstLag: number;

  constructor(
    private readonly inputs: Inputs,
    private readonly history: History | undefined,
  ) {
    const numbers = (this.numberNames = inputs.numbers.map(({ name }) => name));
    const levels = inputs.categories.flatMap(({ name, levels: list }) => list.map((level) => `${name}=${level}`));
    const rises = history?.rises ? numbers.map((name) => `rise of ${name}`) : [];
    this.lagTimes = history?.lagTimes ?? [];
    const lags = this.lagTimes.flatMap((time) =>
      (history?.rises ? rises : numbers).map((name) => `${name}, lagged by ${time}`),
    );
    this.names = [...numbers, ...levels, ...rises, ...lags];
    this.firstRise = numbers.length + levels.length;
    this.firstLag = this.firstRise + rises.length;
  }

  /** The first view has every feature. */
  views(): View[] {
    const all = [...this.names.keys()];
    const categories = all.slice(this.numberNames.length, this.firstRise);
    const levels = { name: 'inputs', columns: all.slice(0, this.firstRise) };
    if (all.length === this.firstRise) return [levels];
    if (!this.history?.rises) return [{ name: 'inputs and lags', columns: all }, levels];
    return [
      { name: 'inputs, rises and lags', columns: all },
      { name: 'rises and lags', columns: all.slice(this.numberNames.length) },
      { name: 'rises', columns: [...categories, ...all.slice(this.firstRise, this.firstLag)] },
      levels,
    ];
  }

  /**
   * Writes a reading's features and adds it to the run. A value far out of range counts as the nearest trusted one,
   * and is kept out of the history. A gap takes the training mean or, under history, the last good value.
   */
  write(into: Float64Array, reading: Reading, run: Run, remember = true): void {
    const { lagTimes, numberNames, history } = this;
    fitRunToModel(run, numberNames, lagTimes);
    for (let i = 0; i < numberNames.length; i++) {
      let track = run.tracks[i];
      const input = this.inputs.numbers[i];
      let value = nearestTrusted(input, reading.numbers[i]);
      const keep = remember && value === reading.numbers[i];
      if (Number.isNaN(value)) value = history && track ? track.value : input.mean;
      if (!track) track = startTrack(numberNames[i], value, reading.time, run);
      else advance(keep ? track : (track = { ...track, lags: [...track.lags] }), value, reading.time, lagTimes);
      if (keep) run.tracks[i] = track;

      into[i] = value;
      const origin = history?.rises ? track.start : 0;
      if (history?.rises) into[this.firstRise + i] = value - origin;
      for (let k = 0; k < lagTimes.length; k++)
        into[this.firstLag + k * numberNames.length + i] = track.lags[k] - origin;
    }
    let at = numberNames.length;
    this.inputs.categories.forEach(({ levels }, i) => {
      const level = levels.indexOf(reading.categories[i] ?? '');
      for (let l = 0; l < levels.length; l++) into[at++] = level < 0 ? 1 / levels.length : Number(l === level);
    });
  }
}
