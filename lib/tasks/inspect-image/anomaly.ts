// How unlike good parts each cell is. About 1 is usual.
import type { Engine } from '../../engine/engine';
import type { Random } from '../../random';
import { clamp, mean, pick, quantile, range } from '../../statistics';
import { blendWithNeighbours, cellSums, fitGaussians, gaussianDistances, type CellGaussians } from './cell-gaussians';
import { chooseMemories, memorySearch, type CellLayout, type MemorySearch } from './cell-memory';

export interface AnomalyModel {
  gaussians: CellGaussians;
  memories: Float32Array[];
  /** At each cell, the usual value of both distances for a good part that was not learned from. */
  usual: Float32Array[];
}

const WORST_CELLS = 3;
const MEMORY_WEIGHT = 0.35;
/** How far each cell's usual distance is drawn towards the mean of all. */
const POOLING = 0.75;
const ZONES = 3;

export interface AnomalyMap {
  values: Float32Array;
  /** Every cell, the oddest first. */
  oddest: Int32Array;
  score: number;
}

const scoreOf = (values: Float32Array | Float64Array): number => mean(values.toSorted().subarray(-WORST_CELLS));

const ranked = (values: Float32Array): AnomalyMap => ({
  values,
  oddest: range(values.length).sort((a, b) => values[b] - values[a]),
  score: scoreOf(values),
});

async function distances(
  model: Omit<AnomalyModel, 'usual'>,
  cells: Float32Array,
  search: MemorySearch,
  dimensions: number,
) {
  return [gaussianDistances(model.gaussians, cells, dimensions), await search.distances(cells, model.memories)];
}

/** The Gaussians know each place well, and the memory knows that a place may have several good looks. */
const combine = ([gaussian, nearest]: Float32Array[], usual: Float32Array[]) =>
  gaussian.map(
    (distance, cell) =>
      (distance / usual[0][cell]) ** (1 - MEMORY_WEIGHT) * (nearest[cell] / usual[1][cell]) ** MEMORY_WEIGHT,
  );

export async function anomalyMap(model: AnomalyModel, cells: Float32Array, search: MemorySearch, dimensions: number) {
  return ranked(combine(await distances(model, cells, search, dimensions), model.usual));
}

function meanOf(maps: Float32Array[]): Float32Array {
  const total = new Float32Array(maps[0].length);
  for (const map of maps) for (let i = 0; i < total.length; i++) total[i] += map[i] / maps.length;
  return total;
}

/**
 * Dust on a plain background is rare at any one cell, but common in the background as a whole. So cells are put into
 * zones by how much they vary, and no calmer zone may score higher on good parts than the liveliest.
 */
function allowForSpecks(usual: Float32Array[], goodMaps: Float32Array[]): void {
  const liveliness = usual[0].map((distance, cell) => Math.log(distance * usual[1][cell]));
  const [least, most] = [quantile(liveliness, 0.02), quantile(liveliness, 0.98)];
  const zoneOf = liveliness.map((level) => clamp(Math.floor((ZONES * (level - least)) / (most - least)), 0, ZONES - 1));
  const zones = Array.from({ length: ZONES }, (_, zone) =>
    range(zoneOf.length).filter((cell) => zoneOf[cell] === zone),
  );
  const scoresIn = (cells: Int32Array) => goodMaps.map((map) => scoreOf(pick(map, cells)));
  const tails = zones.map((cells) => quantile(scoresIn(cells), 0.98));
  zones.forEach((cells, zone) => {
    const allowance = Math.max(1, tails[zone] / tails[ZONES - 1]) || 1;
    for (const map of usual) for (const cell of cells) map[cell] *= allowance;
  });
}

/** Also gives every picture's map from a fit that has not seen its fold. */
export async function trainAnomaly(
  pictures: { cells: Float32Array; passes: boolean; fold: number }[],
  layout: CellLayout,
  { engine, random, progress }: { engine: Engine; random: Random; progress: (done: number) => void },
): Promise<{ model: AnomalyModel; heldOut: AnomalyMap[] }> {
  const { grid, dimensions } = layout;
  const folds = [...new Set(pictures.flatMap(({ passes, fold }) => (passes ? fold : [])))];
  const goods = folds.map((own) =>
    pictures.flatMap(({ cells, passes, fold }) => (passes && fold === own ? [cells] : [])),
  );
  const centre = meanOf(goods.flat());
  const sums = goods.map((cells, i) => (progress((0.2 * i) / folds.length), cellSums(cells, centre, dimensions)));
  const memories = await chooseMemories(engine, goods, layout, random);
  const search = await memorySearch(engine, layout);
  const found: Float32Array[][] = [];
  let done = 0;
  try {
    for (const heldOut of new Set(pictures.map(({ fold }) => fold))) {
      const others = <Part>(parts: Part[]) => parts.filter((_, i) => folds[i] !== heldOut);
      const trial = { gaussians: fitGaussians(others(sums), centre, grid), memories: others(memories) };
      for (const [i, { cells, fold }] of pictures.entries()) {
        if (fold !== heldOut) continue;
        found[i] = await distances(trial, cells, search, dimensions);
        progress(0.3 + (0.7 * ++done) / pictures.length);
      }
    }
  } finally {
    await search.dispose();
  }
  const ofGoodParts = found.filter((_, i) => pictures[i].passes);
  const usual = [0, 1].map((kind) => {
    const map = blendWithNeighbours(meanOf(ofGoodParts.map((both) => both[kind])), grid, 1);
    // Where nothing ever happens, such as on a plain background, the least speck would otherwise fail a part.
    const overall = mean(map) + 1e-6;
    return map.map((value) => (1 - POOLING) * value + POOLING * overall);
  });
  allowForSpecks(
    usual,
    ofGoodParts.map((both) => combine(both, usual)),
  );
  const model = { gaussians: fitGaussians(sums, centre, grid), memories, usual };
  return { model, heldOut: found.map((both) => ranked(combine(both, usual))) };
}
