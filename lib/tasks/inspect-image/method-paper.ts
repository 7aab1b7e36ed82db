// The published convolutional network.
import * as tf from '@tensorflow/tfjs-core';
import { layers, sequential } from '@tensorflow/tfjs-layers';
import type { Engine, TensorData } from '../../engine/engine';
import { MachiningError } from '../../errors';
import {
  trainClassNetworks,
  withTrainedWeights,
  type ClassExample,
  type ClassNetwork,
} from '../../learners/class-training';
import { LossCurve } from '../../learners/loss-curve';
import { compileEnsemble, ensembleToOnnx, type Architecture } from '../../learners/network';
import type { Size } from '../../pictures/picture';
import { sum } from '../../statistics';
import { softmax } from '../../validation/calibration';
import { stage } from '../progress';
import { areaOf, maskOf, type Frame } from './frame';
import { type Finding, type Judge, type Lesson, type PartClass, type Taught } from './method';
import type { View } from './view';

export interface PaperState {
  method: 'paper';
  weights: TensorData[];
}

const BATCH = 16;
const HELD_OUT_FOLD = 2;
/** Beyond this, its dense layer and the pictures in training outgrow a small computer. */
const MOST_PIXELS = 256 ** 2;

function paperLayers({ height, width }: Size, classCount: number, blank: Parameters<Architecture>[0]) {
  const pool = (inputShape?: number[]) => layers.maxPooling2d({ poolSize: 2, inputShape });
  const convolve = (filters: number) => layers.conv2d({ filters, kernelSize: 3, activation: 'relu', ...blank() });
  return sequential({
    layers: [
      pool([height, width, 3]),
      convolve(64),
      pool(),
      convolve(128),
      pool(),
      convolve(256),
      convolve(512),
      pool(),
      layers.flatten(),
      layers.dense({ units: 128, activation: 'relu', ...blank() }),
      layers.dense({ units: classCount, ...blank() }),
    ],
  });
}

/** It takes planes of bytes, which become pixels from -1 to 1. */
export const paperNetwork = (size: Size, classCount: number): ClassNetwork => ({
  architecture: (blank) => paperLayers(size, classCount, blank),
  shape: [3, size.height, size.width],
  classCount,
  prepare: (planes) => tf.sub(tf.div(tf.transpose(planes, [0, 2, 3, 1]), 127.5), 1),
  batchSize: BATCH,
  rate: 0.001,
});

function bytesOf({ colours: { values }, quality }: View): Float32Array {
  const bytes = new Float32Array(values.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = values[i] * quality.brightness;
  return bytes;
}

/** What is not inspected takes the mean brightness of the rest, as it does in a view. */
function paintedOut(planes: tf.Tensor, frame: Frame): tf.Tensor {
  const mask = Float32Array.from(maskOf(frame));
  const inspected = tf.tensor(mask, [frame.height, frame.width]);
  const shown = tf.mul(planes, inspected);
  return tf.add(shown, tf.mul(tf.sub(1, inspected), tf.div(tf.sum(shown), 3 * sum(mask))));
}

function findingOf(logits: number[], classes: PartClass[]): Finding {
  // Log-odds, since probabilities round to 0 or 1 and would tie.
  const logSum = (passes: boolean) => {
    const side = logits.filter((_, i) => classes[i].passes === passes);
    const highest = Math.max(...side);
    return highest + Math.log(sum(side.map((logit) => Math.exp(logit - highest))));
  };
  const score = classes.some(({ passes }) => passes) ? logSum(false) - logSum(true) : undefined;
  return { score, probabilities: softmax(logits, 1), unfamiliar: false };
}

export async function loadPaper(state: PaperState, frame: Frame, classes: PartClass[], engine: Engine): Promise<Judge> {
  const network = withTrainedWeights(paperNetwork(frame, classes.length), state.weights);
  const program = await compileEnsemble(engine, network);
  return {
    look: async (view) => findingOf([...(await program.run([bytesOf(view)]))[0]], classes),
    toOnnx: () => ({
      bytes: ensembleToOnnx({
        ...network,
        compute: ([planes], answer) => network.compute([paintedOut(planes, frame)], answer),
      }),
      inputs: ['red', 'green', 'blue'],
      outputs: classes.map(({ name }) => name),
    }),
    dispose: () => program.dispose(),
  };
}

async function fit(lesson: Lesson): Promise<{ weights: TensorData[]; losses: number[] }> {
  const { frame, classes, examples, settings, engine, progress } = lesson;
  const seen = examples.filter(({ fold }) => fold !== HELD_OUT_FOLD);
  const pictures: ClassExample[] = [];
  for await (const view of lesson.views(seen, stage(progress, 0, 0.03))) {
    pictures.push({ values: new Uint8ClampedArray(bytesOf(view)), label: seen[pictures.length].label });
  }
  const stepsPerEpoch = Math.ceil(pictures.length / BATCH);
  const steps = settings.epochs * stepsPerEpoch;
  const curve = new LossCurve(stepsPerEpoch);
  const onStep = (_: number, step: number, loss: number) => {
    curve.add(step, loss);
    stage(progress, 0.03, 1)(step / steps);
  };
  const schedule = { engine, steps, seed: settings.seed, onStep };
  const [weights] = await trainClassNetworks(paperNetwork(frame, classes.length), schedule, [pictures]);
  return { weights, losses: curve.points };
}

export async function trainPaper(lesson: Lesson): Promise<Taught<PaperState>> {
  const { frame, classes, examples, engine } = lesson;
  if (classes.every(({ passes }) => passes)) {
    throw new MachiningError(
      'too-little-data',
      'The method paper needs pictures of defects. Add some, or set method to auto.',
    );
  }
  if (areaOf(frame) > MOST_PIXELS)
    throw new MachiningError('bad-setting', 'The method paper needs a size of 256 or less.');
  const { weights, losses } = await fit(lesson);
  const state: PaperState = { method: 'paper', weights };
  const judge = await loadPaper(state, frame, classes, engine);
  const unseen = examples.filter(({ fold }) => fold === HELD_OUT_FOLD);
  const findings: Finding[] = [];
  try {
    for await (const view of lesson.views(unseen, () => {})) findings.push(await judge.look(view));
  } finally {
    await judge.dispose();
  }
  const heldOut = examples.map((example) => findings[unseen.indexOf(example)]);
  return { state, heldOut, validation: 'of which the middle one was kept from the network', figures: { losses } };
}
