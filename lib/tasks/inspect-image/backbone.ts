// The user's own pretrained network, as a source of features.
import { readFile } from 'node:fs/promises';
import * as tf from '@tensorflow/tfjs-core';
import type { Engine, TensorData } from '../../engine/engine';
import { PictureNetwork, type PictureInput } from '../../engine/picture-network';
import { MachiningError, messageOf } from '../../errors';
import type { Size } from '../../pictures/picture';
import { clamp } from '../../statistics';
import { listNames } from '../../words';
import { areaOf, type Frame } from './frame';
import type { InspectSettings } from './settings';

type BackboneSettings = NonNullable<InspectSettings['backbone']>;

export interface Backbone {
  onnx: Uint8Array;
  input: Required<PictureInput>;
  scaling: BackboneSettings['scaling'];
  /** The brightness that every picture is given, from 0 to 255. */
  brightness: number;
  /** Shapes are [1, channels, height, width]. */
  layers: { name: string; shape: number[] }[];
}

/** A network's input is (byte − centre) / spread, for each colour in this order. */
const SCALINGS: Record<Backbone['scaling'], { order: number[]; centre: number[]; spread: number[] }> = {
  signed: { order: [0, 1, 2], centre: [128, 128, 128], spread: [128, 128, 128] },
  imagenet: { order: [0, 1, 2], centre: [123.675, 116.28, 103.53], spread: [58.395, 57.12, 57.375] },
  unit: { order: [0, 1, 2], centre: [0, 0, 0], spread: [255, 255, 255] },
  bytes: { order: [0, 1, 2], centre: [0, 0, 0], spread: [1, 1, 1] },
  caffe: { order: [2, 1, 0], centre: [104, 117, 123], spread: [1, 1, 1] },
};
/** Earlier layers know little more than edges, and later ones little of where things are. */
const STRIDES = [8, 16];
const [LEAST_SIDE, MOST_SIDE] = [224, 512];
const SIDE_STEP = 32;

export const inputShape = ({ channelsLast, channels, height, width }: Backbone['input']): number[] =>
  channelsLast ? [1, height, width, channels] : [1, channels, height, width];

function inputFor({ input }: PictureNetwork, frame: Frame): Backbone['input'] {
  const side = Math.sqrt(areaOf(frame));
  const fitted = (length: number) =>
    SIDE_STEP * Math.max(2, Math.round((length * clamp(side, LEAST_SIDE, MOST_SIDE)) / side / SIDE_STEP));
  return { ...input, width: input.width ?? fitted(frame.width), height: input.height ?? fitted(frame.height) };
}

/** The layers that are maps of the picture, found by running the network once. */
async function mapsOf(network: PictureNetwork, input: Backbone['input'], engine: Engine): Promise<Backbone['layers']> {
  const { layers } = network;
  const probe = await engine.open(network.cutAt(layers));
  const blank: TensorData = { shape: inputShape(input), values: new Float32Array(input.channels * areaOf(input)) };
  const outputs = await probe.run(blank).finally(() => probe.dispose());
  const isMap = ([count, , height, width, ...more]: number[]) =>
    count === 1 &&
    width > 1 &&
    more.length === 0 &&
    Math.abs(Math.log((height * input.width) / (width * input.height))) < 0.25;
  return layers.map((name, i) => ({ name, shape: outputs[i].shape })).filter(({ shape }) => isMap(shape));
}

function chooseLayers(maps: Backbone['layers'], wanted: string[], network: PictureNetwork, input: Size) {
  const strideOf = (shape: number[]) => 2 ** Math.round(Math.log2(input.width / shape[3]));
  const lastAt = (stride: number) =>
    maps.findLast(({ shape }) => strideOf(shape) === stride && shape[1] !== network.classes) ?? [];
  const chosen =
    wanted.length > 0 ? wanted.flatMap((name) => maps.find((map) => map.name === name) ?? []) : STRIDES.flatMap(lastAt);
  if (chosen.length > 0 && chosen.length >= wanted.length) return chosen;
  const offered = [2, 4, 8, 16, 32].flatMap(lastAt).map(({ name }) => name);
  const given = wanted.length > 0 ? `; got ${listNames(wanted)}` : '';
  throw new MachiningError(
    'bad-setting',
    `backboneLayers must name maps of the network, such as ${listNames(offered)}${given}`,
  );
}

export async function readBackbone(
  { file, layers: wanted, scaling }: BackboneSettings,
  frame: Frame,
  brightness: number,
  engine: Engine,
): Promise<Backbone> {
  try {
    const network = new PictureNetwork(await readFile(file));
    const input = inputFor(network, frame);
    const layers = chooseLayers(await mapsOf(network, input, engine), wanted, network, input);
    return { onnx: network.cutAt(layers.map(({ name }) => name)), input, scaling, brightness, layers };
  } catch (error) {
    if (error instanceof MachiningError) throw error;
    throw new MachiningError('bad-setting', `The backbone ${file} is no usable ONNX network (${messageOf(error)}).`);
  }
}

/** Averages first, since interpolation alone would skip pixels. */
export function resample(maps: tf.Tensor4D, { width, height }: Size): tf.Tensor4D {
  const factors: [number, number] = [Math.floor(maps.shape[1] / height) || 1, Math.floor(maps.shape[2] / width) || 1];
  const near = factors[0] * factors[1] > 1 ? tf.avgPool(maps, factors, factors, 'same') : maps;
  if (near.shape[1] === height && near.shape[2] === width) return near;
  return tf.image.resizeBilinear(near, [height, width], false, true);
}

/** Takes a view's colours as [3, height, width, 1]. */
export function backboneInput(colours: tf.Tensor4D, { input, scaling, brightness }: Backbone): tf.Tensor {
  const { order, centre, spread } = SCALINGS[scaling];
  const planes = tf.split(tf.clipByValue(tf.mul(resample(colours, input), brightness), 0, 255), 3);
  const scaled = order.map((colour, i) => tf.div(tf.sub(planes[colour], centre[i]), spread[i]));
  return input.channels === 1 ? scaled[1] : tf.concat(scaled, input.channelsLast ? 3 : 0);
}
