/** The size of a window. Its values lie channel after channel, each scaled to a deviation of about 1. */
export interface Shape {
  channels: number;
  length: number;
}

/** Turns one window into features. */
export type Describe = (signal: Float32Array) => Float32Array;

export const channelsOf = (signal: Float32Array, { channels, length }: Shape): Float32Array[] =>
  Array.from({ length: channels }, (_, channel) => signal.subarray(channel * length, (channel + 1) * length));

/** The means of `count` parts of nearly equal length, or the series itself if it is no longer than that. */
export function shorten(series: Float32Array, count: number): Float32Array {
  if (series.length <= count) return series;
  const means = new Float32Array(count);
  for (let part = 0, from = 0; part < count; part++) {
    const to = Math.floor(((part + 1) * series.length) / count);
    means[part] = meanOf(series, from, to);
    from = to;
  }
  return means;
}

export function meanOf(series: Float32Array, from = 0, to = series.length): number {
  let total = 0;
  for (let i = from; i < to; i++) total += series[i];
  return total / (to - from);
}

/** The mean and deviation of a series, and its furthest value from the mean. */
export function spreadOf(series: Float32Array): { level: number; deviation: number; peak: number } {
  const level = meanOf(series);
  let squares = 0;
  let peak = 0;
  for (let i = 0; i < series.length; i++) {
    const square = (series[i] - level) * (series[i] - level);
    squares += square;
    if (square > peak) peak = square;
  }
  return { level, deviation: Math.sqrt(squares / series.length), peak: Math.sqrt(peak) };
}
