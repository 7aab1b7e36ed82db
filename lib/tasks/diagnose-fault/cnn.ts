// The paper's 1-D convolutional network. Its table of layers is lost, so these follow from the window's length.
import { layers, sequential } from '@tensorflow/tfjs-layers';
import type { Engine, TensorData } from '../../engine/engine';
import { trainClassNetworks, withTrainedWeights, type ClassNetwork } from '../../learners/class-training';
import { rowOf } from '../../learners/features';
import { LossCurve } from '../../learners/loss-curve';
import { compileEnsemble, type Architecture } from '../../learners/network';
import type { Shape } from '../../signals/signal';
import { SHORTEST_SPECTRUM } from '../../signals/spectrum';
import { clamp } from '../../statistics';
import { firstFoldMistakes, rowSetsOf, type Lesson, type Taught, type Voice } from './lesson';

const BATCH = 32;
/** The first layer sees at most this many places. */
const PLACES = 128;
/** In `auto` it is one member of five, and may not take most of the time. */
const MOST_AUTO_STEPS = 1000;
/** In deviations. */
const FURTHEST = 10;

/**
 * A long window is folded, several samples to a place, which makes the first kernel a wide one with a stride.
 * Rows of features have no time to speak of, so there the kernels run along the features.
 */
function foldedShape({ channels, length }: Shape): [places: number, depth: number] {
  if (length < SHORTEST_SPECTRUM) return [channels * length, 1];
  const stride = Math.ceil(length / PLACES);
  return [Math.floor(length / stride), stride * channels];
}

function cnnLayers(inputShape: number[], classCount: number, blank: Parameters<Architecture>[0]) {
  const stack: layers.Layer[] = [];
  for (let [places] = inputShape, filters = 16; filters <= 32 || places > 8; filters *= 2) {
    const first = stack.length === 0 ? { inputShape, kernelSize: 5 } : { kernelSize: 3 };
    stack.push(
      layers.conv1d({
        ...first,
        filters: Math.min(filters, 32),
        padding: 'same',
        activation: 'elu',
        ...blank(),
      }),
    );
    const poolSize = places >= 32 ? 4 : 2;
    if (places >= 4) stack.push(layers.maxPooling1d({ poolSize }));
    places = Math.floor(places / poolSize);
  }
  return sequential({
    layers: [
      ...stack,
      layers.flatten(),
      layers.dense({ units: 64, activation: 'elu', ...blank() }),
      layers.dense({ units: classCount, ...blank() }),
    ],
  });
}

export const cnnFor = (shape: Shape, classCount: number): ClassNetwork => ({
  architecture: (blank) => cnnLayers(foldedShape(shape), classCount, blank),
  shape: foldedShape(shape),
  classCount,
  batchSize: BATCH,
  rate: 0.003,
  tiny: true,
});

/** A window as the network takes it: in order of time, and less any samples that do not fill a place. */
function arrange(signal: Float32Array, shape: Shape): Float32Array {
  const { channels, length } = shape;
  const [places, depth] = foldedShape(shape);
  const values = new Float32Array(places * depth);
  for (let at = 0, sample = 0; at < values.length; sample++) {
    for (let channel = 0; channel < channels; channel++) {
      values[at++] = clamp(signal[channel * length + sample], -FURTHEST, FURTHEST);
    }
  }
  return values;
}

export async function loadCnn(weights: TensorData[], shape: Shape, classCount: number, engine: Engine) {
  const program = await compileEnsemble(engine, withTrainedWeights(cnnFor(shape, classCount), weights));
  return {
    logits: async (signal) => [...(await program.run([arrange(signal, shape)]))[0]],
    dispose: () => program.dispose(),
  } satisfies Voice;
}

/** Gives up where the first fold has more than `mostMistakes`. */
export async function teachCnn(lesson: Lesson, mostMistakes: number): Promise<Taught<TensorData[]> | undefined> {
  const { shape, signals, labels, classCount, folds, settings, engine, progress } = lesson;
  const examples = Array.from(labels, (label, row) => ({ values: arrange(rowOf(signals, row), shape), label }));
  const sets = rowSetsOf(lesson).map((rows) => Array.from(rows, (row) => examples[row]));
  const perEpoch = Math.ceil(labels.length / BATCH);
  const steps = Math.min(settings.epochs * perEpoch, settings.method === 'auto' ? MOST_AUTO_STEPS : Infinity);
  const curve = new LossCurve(perEpoch);
  const heldOut = Array.from(labels, (): number[] => []);
  const train = async (first: number, end: number) => {
    const onStep = (fit: number, step: number, loss: number) => {
      if (first + fit === folds.length) curve.add(step, loss);
      progress((first + fit + step / steps) / sets.length);
    };
    const schedule = { engine: engine(), steps, seed: settings.seed, onStep };
    const weights = await trainClassNetworks(cnnFor(shape, classCount), schedule, sets.slice(first, end));
    for (const [fit, { heldOut: rows }] of folds.slice(first, end).entries()) {
      const voice = await loadCnn(weights[fit], shape, classCount, engine());
      for (const row of rows) heldOut[row] = await voice.logits(rowOf(signals, row));
      await voice.dispose();
    }
    return weights[weights.length - 1];
  };
  await train(0, 1);
  if (firstFoldMistakes(lesson, heldOut) > mostMistakes) return undefined;
  return { state: await train(1, sets.length), heldOut, figures: { losses: curve.points } };
}
