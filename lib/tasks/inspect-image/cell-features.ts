// A short vector for each cell of a view, from the built-in features and the backbone's.
import * as tf from '@tensorflow/tfjs-core';
import type { Engine } from '../../engine/engine';
import { principalAxes } from '../../learners/principal-axes';
import type { Random } from '../../random';
import { sum } from '../../statistics';
import { backboneInput, inputShape, resample, type Backbone } from './backbone';
import { builtInFeatures } from './filter-bank';
import { areaOf, gridOf, type Frame } from './frame';
import type { View } from './view';

export interface Projection {
  dimensions: number;
  centre: Float32Array;
  /** [features, dimensions] */
  axes: Float32Array;
}

export interface Described {
  /** [cells, dimensions] */
  cells: Float32Array;
  /** Each feature's mean, spread and peaks over the whole picture. */
  summary: Float32Array;
}

export interface Compiled<Input, Output> {
  run(input: Input): Promise<Output>;
  dispose(): Promise<void>;
}

/** Compiles a function of a view's features, which it gets as [1, rows, columns, features]. */
async function compileOnFeatures(
  engine: Engine,
  frame: Frame,
  backbone: Backbone | undefined,
  compute: (features: tf.Tensor4D) => tf.Tensor[],
): Promise<Compiled<View, Float32Array[]>> {
  const coloursShape = [3, frame.height, frame.width, 1];
  const main = await engine.compile({
    inputs: [coloursShape, ...(backbone?.layers ?? []).map(({ shape }) => shape)],
    compute({ inputs }) {
      const [colours, ...maps] = inputs as tf.Tensor4D[];
      const learned = maps.map((map) => resample(tf.transpose(map, [0, 2, 3, 1]), gridOf(frame)));
      return { outputs: compute(tf.concat([...learned, builtInFeatures(colours, frame)], 3)) };
    },
  });
  if (!backbone) return { run: ({ colours }) => main.run([colours.values]), dispose: () => main.dispose() };
  const network = await engine.open(backbone.onnx);
  const scaling = await engine.compile({
    inputs: [coloursShape],
    compute: ({ inputs }) => ({ outputs: [backboneInput(inputs[0] as tf.Tensor4D, backbone)] }),
  });
  return {
    async run({ colours }) {
      const [values] = await scaling.run([colours.values]);
      const maps = await network.run({ values, shape: inputShape(backbone.input) });
      return main.run([colours.values, ...maps.map((map) => map.values)]);
    },
    async dispose() {
      await Promise.all([main, network, scaling].map((part) => part.dispose()));
    },
  };
}

const asRows = (features: tf.Tensor4D) => tf.reshape<tf.Rank.R2>(features, [-1, features.shape[3]]);

/** Finds the main directions in which cells differ. The built-in features and each layer get an equal say. */
export async function learnProjection(
  views: AsyncIterable<View>,
  { frame, backbone }: { frame: Frame; backbone: Backbone | undefined },
  engine: Engine,
  random: Random,
): Promise<Projection> {
  const moments = await compileOnFeatures(engine, frame, backbone, (features) => {
    const rows = asRows(features);
    return [tf.mean(rows, 0), tf.div(tf.matMul(rows, rows, true), areaOf(gridOf(frame)))];
  });
  let totals: Float64Array[] | undefined;
  let count = 0;
  try {
    for await (const view of views) {
      const outputs = await moments.run(view);
      totals ??= outputs.map(({ length }) => new Float64Array(length));
      for (const [k, total] of totals.entries()) for (let i = 0; i < total.length; i++) total[i] += outputs[k][i];
      count++;
    }
  } finally {
    await moments.dispose();
  }
  const [centre, products] = (totals ?? []).map((total) => total.map((value) => value / count));
  const covariance = (i: number, j: number) => products[i * centre.length + j] - centre[i] * centre[j];
  const layerWidths = (backbone?.layers ?? []).map(({ shape }) => shape[1]);
  const weights: number[] = [];
  for (const length of [...layerWidths, centre.length - sum(layerWidths)]) {
    const variance = sum(Array.from({ length }, (_, i) => covariance(weights.length + i, weights.length + i)));
    weights.push(...Array.from({ length }, () => 1 / Math.sqrt(Math.max(variance, 1e-4))));
  }
  const weighted = weights.map((weight, i) => centre.map((_, j) => weight * weights[j] * covariance(i, j)));
  const dimensions = backbone ? 64 : 48;
  const axes = principalAxes(weighted, dimensions, random);
  return {
    dimensions,
    centre: Float32Array.from(centre),
    axes: Float32Array.from(weights.flatMap((weight, i) => axes.map((axis) => weight * axis[i]))),
  };
}

export async function describer(
  engine: Engine,
  { frame, backbone, projection }: { frame: Frame; backbone: Backbone | undefined; projection: Projection },
): Promise<Compiled<View, Described>> {
  const grid = gridOf(frame);
  const program = await compileOnFeatures(engine, frame, backbone, (features) => {
    const rows = asRows(features);
    const axes = tf.tensor2d(projection.axes, [projection.centre.length, projection.dimensions]);
    const cells = tf.matMul(tf.sub(rows, projection.centre), axes);
    const mean = tf.mean(rows, 0);
    const spread = tf.sqrt(tf.mean(tf.square(tf.sub(rows, mean)), 0));
    const patches = tf.avgPool(features, [Math.min(3, grid.height), Math.min(3, grid.width)], 1, 'valid');
    return [cells, tf.concat([mean, spread, tf.max(rows, 0), tf.max(asRows(patches), 0)])];
  });
  return { ...program, run: (view) => program.run(view).then(([cells, summary]) => ({ cells, summary })) };
}
