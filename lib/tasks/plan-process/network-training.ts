// Teaches the network each next operation. A batch has a few places from each of many routes.
import * as tf from '@tensorflow/tfjs-core';
import type { TensorData } from '../../engine/engine';
import { crossEntropyOf, type Schedule } from '../../learners/class-training';
import { descend, type Descent } from '../../learners/descent';
import { adam } from '../../learners/optimisers';
import { dealer, seededRandom } from '../../random';
import { clamp, mean, range } from '../../statistics';
import type { Part } from './attributes';
import { HIDDEN, initialWeights, RouteNetwork, WINDOW } from './network';
import { PartEncoder, type Layout } from './network-inputs';
import { EDGE } from './operations';

export const PARTS_PER_BATCH = 32;
const MOST_PLACES = 8;
const USUAL_EPOCHS = 20;
const [LEAST_STEPS, MOST_STEPS] = [150, 2000];
const SAMPLED_BATCHES = 30;

export interface NetworkTraining extends Schedule {
  layout: Layout;
}

/** A route has a place for each step, and one for its end. */
const placesPerRoute = (parts: Part[]) => mean(parts.map(({ route }) => route.length + 1));
export const placesTaken = (parts: Part[]): number => Math.min(MOST_PLACES, Math.round(placesPerRoute(parts)));

export function stepsFor(parts: Part[], epochs: number | undefined): number {
  const perEpoch = (parts.length * placesPerRoute(parts)) / (PARTS_PER_BATCH * placesTaken(parts));
  return Math.ceil(epochs ? epochs * perEpoch : clamp(USUAL_EPOCHS * perEpoch, LEAST_STEPS, MOST_STEPS));
}

function partDealer(parts: Part[], seed: number): () => Part[] {
  const deal = dealer(range(parts.length), seed);
  return () => Array.from({ length: PARTS_PER_BATCH }, () => parts[deal()]);
}

/** Evenly spaced places in each route. A long route's count for more, since fewer of them are taken. */
function windowsOf(parts: Part[], places: number, { classes }: Layout, random: () => number): Float32Array[] {
  const rows = places * parts.length;
  const [windows, done, truths] = [WINDOW, classes, classes].map((width) => new Float32Array(rows * width));
  const usual = placesPerRoute(parts);
  parts.forEach(({ route }, part) => {
    const phase = random();
    for (let i = 0, row = part; i < places; i++, row += parts.length) {
      const place = Math.floor(((i + phase) * (route.length + 1)) / places);
      for (let back = 0; back < WINDOW; back++)
        windows[back * rows + row] = route.charCodeAt(place - WINDOW + back) || EDGE;
      for (let step = 0; step < place; step++) done[row * classes + route.charCodeAt(step)] = 1;
      truths[row * classes + (route.charCodeAt(place) || EDGE)] = (route.length + 1) / usual;
    }
  });
  return [windows, done, truths];
}

/** The trained weights for each set of parts. The last set has them all. */
export function trainNetworks(training: NetworkTraining, sets: Part[][]): Promise<TensorData[][]> {
  const { layout, steps, seed } = training;
  const all = sets[sets.length - 1];
  const encoder = new PartEncoder(layout);
  const encode = (parts: Part[]) => parts.map(({ cells }) => encoder.encode(cells));
  const samples = Array.from({ length: SAMPLED_BATCHES }, partDealer(all, seed)).map(encode);
  const pairsIn = (text: number) =>
    samples.map((batch) => new Set(batch.flatMap(({ texts }) => [...texts[text].keys()])).size);
  const room = layout.texts.map((_, text) => Math.ceil(1.1 * Math.max(...pairsIn(text))));
  const places = placesTaken(all);
  const rows = places * PARTS_PER_BATCH;

  const loss = (weights: tf.Tensor[], [windows, done, truths, ...inputs]: tf.Tensor[]) => {
    const network = new RouteNetwork(layout, weights);
    const parts = tf.reshape(tf.add(tf.zeros([places, 1, 1]), network.describe(inputs)), [rows, HIDDEN]);
    return crossEntropyOf(network.logitsAfter(windows, parts, done), truths);
  };
  const descent: Descent = {
    steps,
    optimiser: adam({ rate: 0.01, steps, weightDecay: layout.isPaper ? 0 : 0.1 }),
    batchShapes: [
      [WINDOW, rows],
      [rows, layout.classes],
      [rows, layout.classes],
      ...encoder.shapes(PARTS_PER_BATCH, room),
    ],
    tiny: places < MOST_PLACES,
    slopes: (weights, batch) => tf.valueAndGrads((...own: tf.Tensor[]) => loss(own, batch))(weights),
  };
  const start = initialWeights(layout, seed);
  const fits = sets.map((set, fit) => {
    const [deal, random] = [partDealer(set, seed), seededRandom(seed + 1)];
    return {
      initialWeights: start,
      nextBatch() {
        const parts = deal();
        return [...windowsOf(parts, places, layout, random), ...encoder.inputs(encode(parts), room)];
      },
      onStep: (step: number, value: number) => training.onStep(fit, step, value),
    };
  });
  return descend(training.engine, descent, fits);
}
