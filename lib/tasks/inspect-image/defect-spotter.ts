// Learns which odd cells are defects, knowing only which pictures have one (multiple-instance learning).
import * as tf from '@tensorflow/tfjs-core';
import { layers, sequential } from '@tensorflow/tfjs-layers';
import type { Engine, TensorData } from '../../engine/engine';
import { compileEnsemble, randomWeights, trainLayers, type Architecture } from '../../learners/network';
import { adam } from '../../learners/optimisers';
import { seededRandom } from '../../random';
import { deviation, mean, range } from '../../statistics';
import type { AnomalyMap } from './anomaly';
import type { Compiled } from './cell-features';
import type { CellLayout } from './cell-memory';
import { areaOf } from './frame';

export interface DefectSpotter {
  centre: Float64Array;
  scale: Float64Array;
  /** One network for each fold. Their answers are averaged. */
  members: TensorData[][];
}

/** The oddest cells of a picture, and a row of features for each. */
export interface Suspects {
  cells: Int32Array;
  rows: Float32Array;
}

const MOST_SUSPECTS = 48;
const HIDDEN = 32;
const STEPS = 400;
const BATCH = 32;
const DIMMEST = 0.25;
/** In standard deviations. It keeps the network from learning a few dozen defects by heart. */
const NOISE = 0.7;

const shapeOf = ({ grid, dimensions }: CellLayout) => [Math.min(MOST_SUSPECTS, areaOf(grid)), dimensions + 2];

export function suspectsOf(features: Float32Array, anomaly: AnomalyMap, layout: CellLayout): Suspects {
  const { grid, dimensions } = layout;
  const [count, width] = shapeOf(layout);
  const cells = anomaly.oddest.slice(0, count);
  const rows = new Float32Array(count * width);
  cells.forEach((cell, row) => {
    const [x, y] = [cell % grid.width, Math.floor(cell / grid.width)];
    const nearEdge = 1 / (1 + Math.min(x, y, grid.width - 1 - x, grid.height - 1 - y));
    rows.set(features.subarray(cell * dimensions, (cell + 1) * dimensions), row * width);
    rows.set([Math.log(anomaly.values[cell] + 1e-3), nearEdge], row * width + dimensions);
  });
  return { cells, rows };
}

/** Dims the odd places that look least like a defect. */
export function spotlight(heat: Float32Array, { cells }: Suspects, cellOdds: Float32Array): Float32Array {
  const [lowest, highest] = [Math.min(...cellOdds), Math.max(...cellOdds)];
  const dimmed = heat.map((value) => DIMMEST * value);
  cells.forEach((cell, i) => {
    dimmed[cell] += (1 - DIMMEST) * heat[cell] * ((cellOdds[i] - lowest) / (highest - lowest) || 0) ** 2;
  });
  return dimmed;
}

const spotterLayers =
  (width: number): Architecture =>
  (blank) =>
    sequential({
      layers: [
        layers.dense({ inputShape: [width], units: HIDDEN, activation: 'relu', ...blank() }),
        layers.dense({ units: 1, ...blank() }),
      ],
    });

/** The log-odds that a picture has a defect: a soft maximum over its cells. */
const pictureOdds = (cellOdds: tf.Tensor, suspects: number) =>
  tf.sub(tf.logSumExp(tf.reshape(cellOdds, [-1, suspects]), 1), Math.log(suspects));

const standardise = ({ centre, scale }: Omit<DefectSpotter, 'members'>, rows: Float32Array) =>
  rows.map((value, i) => (value - centre[i % centre.length]) / scale[i % centre.length]);

/** Half good and half defective, each with fresh noise. */
function batches(goodAndBad: Float32Array[][], seed: number): () => Float32Array[] {
  const random = seededRandom(seed);
  const size = goodAndBad[0][0].length;
  const noise = Float32Array.from({ length: 16 * size }, () => NOISE * Math.sqrt(12) * (random() - 0.5));
  const signs = Float32Array.from({ length: BATCH }, (_, i) => (i % 2 ? 1 : -1));
  return () => {
    const rows = new Float32Array(BATCH * size);
    for (let i = 0; i < BATCH; i++) {
      const side = goodAndBad[i % 2];
      const picture = side[Math.floor(random() * side.length)];
      const start = Math.floor(random() * (noise.length - size));
      for (let k = 0; k < size; k++) rows[i * size + k] = picture[k] + noise[start + k];
    }
    return [rows, signs];
  };
}

export interface Spotted {
  /** Each member's log-odds for the picture. */
  odds: Float32Array;
  /** The members' mean log-odds for each suspect. */
  cellOdds: Float32Array;
}

export async function compileSpotter(
  engine: Engine,
  spotter: DefectSpotter,
  layout: CellLayout,
): Promise<Compiled<Suspects, Spotted>> {
  const [count, width] = shapeOf(layout);
  const program = await compileEnsemble(engine, {
    architecture: spotterLayers(width),
    members: spotter.members,
    inputs: [[count, width]],
    tiny: true,
    compute([rows], answer) {
      const each = answer(rows);
      return [pictureOdds(tf.concat(each), count), tf.mean(tf.concat(each, 1), 1)];
    },
  });
  return {
    run: ({ rows }) => program.run([standardise(spotter, rows)]).then(([odds, cellOdds]) => ({ odds, cellOdds })),
    dispose: () => program.dispose(),
  };
}

/** Member `i` never sees fold `i`. */
export async function trainSpotter(
  pictures: { suspects: Suspects; passes: boolean; fold: number }[],
  layout: CellLayout,
  { engine, seed, progress }: { engine: Engine; seed: number; progress: (done: number) => void },
): Promise<DefectSpotter> {
  const [count, width] = shapeOf(layout);
  const column = (i: number) =>
    Float64Array.from({ length: pictures.length * count }, (_, k) => {
      return pictures[Math.floor(k / count)].suspects.rows[(k % count) * width + i];
    });
  const centre = Float64Array.from({ length: width }, (_, i) => mean(column(i)));
  const scale = centre.map((_, i) => deviation(column(i)) + 1e-6);
  const examples = pictures.map((picture) => ({
    ...picture,
    rows: standardise({ centre, scale }, picture.suspects.rows),
  }));
  const folds = Math.max(...pictures.map(({ fold }) => fold)) + 1;
  const architecture = spotterLayers(width);
  const seen = (heldOut: number, wanted: boolean) =>
    examples.flatMap(({ rows, passes, fold }) => (fold !== heldOut && passes === wanted ? [rows] : []));
  const members = await trainLayers(
    engine,
    architecture,
    {
      steps: STEPS,
      optimiser: adam({ rate: 0.01, steps: STEPS, weightDecay: 0.3 }),
      batchShapes: [[BATCH * count, width], [BATCH]],
      tiny: true,
      loss: (forward, [rows, signs]) => tf.mean(tf.softplus(tf.neg(tf.mul(pictureOdds(forward(rows), count), signs)))),
    },
    Array.from(range(folds), (fold) => ({
      initialWeights: randomWeights(architecture, seed * folds + fold),
      nextBatch: batches([seen(fold, true), seen(fold, false)], seed * folds + fold),
      onStep: (step) => progress((fold + step / STEPS) / folds),
    })),
  );
  return { centre, scale, members };
}
