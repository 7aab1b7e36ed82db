// Lets the network write routes, step by step. A beam of one is the paper's greedy search.
import * as tf from '@tensorflow/tfjs-core';
import type { Engine, Program, TensorData } from '../../engine/engine';
import type { Cell } from '../../table/cells';
import type { Vote } from './consensus';
import type { Habits } from './habits';
import { HIDDEN, RouteNetwork, WINDOW } from './network';
import { PartEncoder, type Layout } from './network-inputs';
import { EDGE, type Route } from './operations';

const WIDTH = 6;
/** Routes that are this much less likely than the likeliest are given up. */
const HOPELESS = 1e-3;
/** Of both LSTMs, an output and a cell. */
const MEMORY = 4 * HIDDEN;

interface Draft extends Vote {
  /** The row of the draft that it grew from. */
  row: number;
}

export class Beam {
  private readonly encoder: PartEncoder;
  /** By the room that they have for pairs of characters. */
  private readonly describers = new Map<number, Promise<Program>>();
  private readonly stepper: Promise<Program>;
  private readonly width: number;

  constructor(
    private readonly layout: Layout,
    private readonly weights: TensorData[],
    private readonly engine: Engine,
  ) {
    this.encoder = new PartEncoder(layout);
    const width = (this.width = layout.isPaper ? 1 : WIDTH);
    const shapes = [[WINDOW * width], [WINDOW * width, MEMORY], [1, HIDDEN], [width, layout.classes]];
    // Five overlapping windows are open at once, oldest first, so that a new operation takes one step and not five.
    this.stepper = this.compile(shapes, (network, [operations, memory, part, done]) => {
      const [a, b, c, d] = tf.split(memory, 4, 1);
      const memories = network.advance(operations, part, [
        [a, b],
        [c, d],
      ]);
      const logits = network.logits(tf.slice(memories[1][0], 0, width), tf.tile(part, [width, 1]), done);
      return [tf.softmax(logits), tf.concat(memories.flat(), 1)];
    });
  }

  private compile(inputs: number[][], compute: (network: RouteNetwork, inputs: tf.Tensor[]) => tf.Tensor[]) {
    return this.engine.compile({
      inputs,
      constants: this.weights,
      tiny: true,
      compute: (tensors) => ({ outputs: compute(new RouteNetwork(this.layout, tensors.constants), tensors.inputs) }),
    });
  }

  private async describe(cells: Cell[]): Promise<Float32Array> {
    const part = this.encoder.encode(cells);
    const most = 2 ** Math.ceil(Math.log2(Math.max(32, ...part.texts.map(({ size }) => size))));
    const room = part.texts.map(() => most);
    const program = this.describers.getOrInsertComputed(most, () =>
      this.compile(this.encoder.shapes(1, room), (network, inputs) => [network.describe(inputs)]),
    );
    return (await (await program).run(this.encoder.inputs([part], room)))[0];
  }

  /** The chances of each draft's next operation, and the memory to go on from. */
  private async step(drafts: Draft[], part: Float32Array, before: Float32Array): Promise<Float32Array[]> {
    const { width } = this;
    const { classes } = this.layout;
    const [operations, done] = [WINDOW, classes].map((size) => new Float32Array(width * size));
    const memory = new Float32Array(before.length);
    drafts.forEach(({ route, row }, i) => {
      // An operation that only a correction has is new to the network.
      const codes = Array.from(route, (step) => step.charCodeAt(0)).filter((code) => code < classes);
      for (const code of codes) done[i * classes + code] = 1;
      for (let window = 0; window < WINDOW; window++) {
        operations[window * width + i] = codes.at(-1) ?? EDGE;
        const from = ((window + 1) * width + row) * MEMORY;
        memory.set(before.subarray(from, from + MEMORY), (window * width + i) * MEMORY);
      }
    });
    return (await this.stepper).run([operations, memory, part, done]);
  }

  /** Whole routes that start with `first`, likeliest first, each weighted by its chance. */
  async search(cells: Cell[], habits: Habits, first: Route): Promise<Vote[]> {
    const { width } = this;
    const { classes } = this.layout;
    const part = await this.describe(cells);
    let memory: Float32Array = new Float32Array(WINDOW * width * MEMORY);
    let start = 1;
    for (let length = 1 - WINDOW; length < first.length; length++) {
      const [chances, next] = await this.step(
        [{ route: first.slice(0, Math.max(0, length)), weight: 1, row: 0 }],
        part,
        memory,
      );
      if (length >= 0) start *= first.charCodeAt(length) < classes ? chances[first.charCodeAt(length)] : 0;
      memory = next;
    }
    const finished: Vote[] = [];
    // The habits let no operation repeat without end, so every draft comes to one.
    for (let drafts: Draft[] = [{ route: first, weight: start, row: 0 }]; drafts.length > 0;) {
      const [chances, next] = await this.step(drafts, part, memory);
      const kept: (Draft & { isWhole: boolean })[] = [];
      const floor = () =>
        Math.max(kept[width - 1]?.weight ?? 0, HOPELESS * Math.max(kept[0]?.weight ?? 0, finished[0]?.weight ?? 0));
      for (const [row, { route, weight: soFar }] of drafts.entries()) {
        for (let code = route ? 0 : 1; code < classes; code++) {
          const weight = soFar * (chances[row * classes + code] + 1e-9);
          const step = code === EDGE ? '' : String.fromCharCode(code);
          if (weight <= floor() || (step && !habits.mayFollow(route, step))) continue;
          const at = kept.findLastIndex((other) => other.weight >= weight) + 1;
          kept.splice(at, 0, { route: route + step, weight, row, isWhole: !step });
        }
      }
      const best = kept.slice(0, width).filter(({ weight }) => weight > HOPELESS * kept[0].weight);
      finished.push(...best.filter(({ isWhole }) => isWhole));
      finished.sort((a, b) => b.weight - a.weight);
      [drafts, memory] = [best.filter(({ isWhole }) => !isWhole), next];
    }
    return finished.slice(0, width);
  }

  async dispose(): Promise<void> {
    for (const program of [this.stepper, ...this.describers.values()]) await (await program).dispose();
  }
}
