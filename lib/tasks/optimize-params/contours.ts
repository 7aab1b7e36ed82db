// Each result over the two settings that move it most, for the report's picture.
import { commonest, deviation, evenlySpread, median, range } from '../../statistics';
import { isCategory } from '../input-columns';
import { valueAt, type Response } from './response';
import type { Space } from './space';
import type { Trials } from './trials';

const [TICKS, MOST_TRIALS] = [21, 200];

/** The other settings are held at their usual values. Undefined without two numeric settings that vary. */
export function contourOf(response: Response, space: Space, { settings }: Trials) {
  const usual = space.factors.map((factor, i) => (isCategory(factor) ? commonest : median)(settings[i]));
  const heightAt = (values: number[]) => valueAt(response, space.pointOf(values));
  const axes = space.factors.flatMap((factor, at) => {
    if (isCategory(factor) || factor.low === factor.high) return [];
    const ticks = Array.from(range(TICKS), (tick) => factor.low + ((factor.high - factor.low) * tick) / (TICKS - 1));
    return {
      ...factor,
      at,
      ticks,
      effect: deviation(Float64Array.from(ticks, (value) => heightAt(usual.with(at, value)))),
    };
  });
  const [x, y] = axes.sort((a, b) => b.effect - a.effect);
  if (!y) return undefined;
  const { [x.name]: _, [y.name]: __, ...held } = space.settingsOf(usual);
  return {
    axes: [x, y].map(({ name, low, high }) => ({ name, low, high })),
    held,
    heights: y.ticks.map((down) => x.ticks.map((across) => heightAt(usual.with(x.at, across).with(y.at, down)))),
    trials: evenlySpread(range(settings[0].length), MOST_TRIALS).map((row) => [
      settings[x.at][row],
      settings[y.at][row],
    ]),
  };
}
