// The built-in features: how strongly each cell answers to edges and lines of several directions and widths.
import * as tf from '@tensorflow/tfjs-core';
import { mean, sum } from '../../statistics';
import type { Frame } from './frame';

const RADIUS = 3;
const SIDE = 2 * RADIUS + 1;
const DIRECTIONS = 4;
const ELONGATION = 1.5;
/** Added before a logarithm, in mean brightnesses, so that noise in dark corners is not magnified. */
const DARKEST = 0.1;
/** Answers above this count by their ratio rather than their difference. */
const STRONG = 0.15;
const EDGE = (across: number) => across;
const LINE = (across: number) => 1 - across ** 2;

function filter(direction: number, profile: (across: number) => number): number[] {
  const angle = (Math.PI * direction) / DIRECTIONS;
  const taps = Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [x, y] = [(i % SIDE) - RADIUS, Math.floor(i / SIDE) - RADIUS];
    const across = x * Math.cos(angle) + y * Math.sin(angle);
    const along = (y * Math.cos(angle) - x * Math.sin(angle)) / ELONGATION;
    return profile(across) * Math.exp(-(across ** 2 + along ** 2) / 2);
  });
  const centred = taps.map((tap) => tap - mean(taps));
  return centred.map((tap) => (2 * tap) / sum(centred.map(Math.abs)));
}

/** Lines first, then edges. Each comes with both signs, so that dark and bright marks stay apart. */
function filters(): tf.Tensor4D {
  const all = [LINE, EDGE].flatMap((profile) =>
    Array.from({ length: DIRECTIONS }, (_, direction) => filter(direction, profile)).flatMap((taps) => [
      taps,
      taps.map((tap) => -tap),
    ]),
  );
  const byTap = all[0].flatMap((_, tap) => all.map((taps) => taps[tap]));
  return tf.tensor4d(byTap, [SIDE, SIDE, 1, all.length]);
}

const logarithm = <T extends tf.Tensor>(values: T, floor: number) => tf.log(tf.add<T>(values, floor));
const average = (values: tf.Tensor4D, side: number) => (side > 1 ? tf.avgPool(values, side, side, 'valid') : values);

function answersPerCell(grey: tf.Tensor4D, cell: number): tf.Tensor4D[] {
  const edge: [number, number] = [RADIUS, RADIUS];
  const padded = tf.mirrorPad(grey, [[0, 0], edge, edge, [0, 0]], 'reflect');
  const answers = tf.relu(tf.conv2d(padded, filters(), 1, 'valid'));
  // A mean would dilute a pinhole or a hairline.
  const peaks = cell < 4 ? [] : [tf.slice(tf.maxPool(answers, cell, cell, 'valid'), 0, [-1, -1, -1, 2 * DIRECTIONS])];
  return [average(answers, cell), ...peaks].map((pooled) => logarithm(pooled, STRONG));
}

/** Takes [3, height, width, 1], and gives [1, rows, columns, features]. */
export function builtInFeatures(colours: tf.Tensor4D, { cell }: Frame): tf.Tensor4D {
  const [red, green, blue] = tf.split<tf.Tensor4D>(colours, 3);
  let grey = logarithm(tf.div<tf.Tensor4D>(tf.add(tf.add(red, green), blue), 3), DARKEST);
  const [r, g, b] = tf.split<tf.Tensor4D>(logarithm(average(colours, cell), DARKEST), 3);
  const tones = [average(grey, cell), tf.sub(r, g), tf.sub(b, g)].map((tone) => tf.mul<tf.Tensor4D>(tone, 4));
  const answers: tf.Tensor4D[] = [];
  for (let scale = 1; scale <= Math.max(8, cell / 2); scale *= 2) {
    answers.push(...answersPerCell(grey, cell / scale));
    grey = average(grey, 2);
  }
  const own = tf.concat([...answers, ...tones], 3);
  // How a cell differs from those round it shows a flaw whatever the finish of this one part.
  return tf.concat([own, tf.sub<tf.Tensor4D>(own, tf.avgPool(own, 5, 1, 'same'))], 3);
}
