import * as tf from '@tensorflow/tfjs-core';
import type { TensorData } from '../engine/engine';
import { sum } from '../statistics';

/** An operation on fewer values costs more to start than to do. */
const SMALL = 10_000;

/** A network's weights with the small ones joined end to end, so that an optimiser updates them all at once. */
export class Bundles {
  /** The weights in each bundle. */
  private readonly members: number[][];

  constructor(private readonly weights: TensorData[]) {
    this.members = [...Map.groupBy(weights.keys(), (i) => (this.sizeOf(i) < SMALL ? -1 : i)).values()];
  }

  private sizeOf(weight: number): number {
    return this.weights[weight].values.length;
  }

  /** Puts what each bundle was cut into back in the order of the weights. */
  private inOrder<Part>(parts: Part[][]): Part[] {
    const [order, all] = [this.members.flat(), parts.flat()];
    return this.weights.map((_, weight) => all[order.indexOf(weight)]);
  }

  join(tensors: tf.Tensor[]): tf.Tensor[] {
    return this.members.map((own) => tf.concat(own.map((i) => tf.reshape(tensors[i], [-1]))));
  }

  split(bundles: tf.Tensor[]): tf.Tensor[] {
    const parts = this.members.map((own, at) =>
      own.length > 1
        ? tf.split(
            bundles[at],
            own.map((i) => this.sizeOf(i)),
          )
        : [bundles[at]],
    );
    return this.inOrder(parts).map((part, i) => tf.reshape(part, this.weights[i].shape));
  }

  joinData(weights: TensorData[]): TensorData[] {
    return this.members.map((own) => {
      const values = new Float32Array(sum(own.map((i) => this.sizeOf(i))));
      own.reduce((at, i) => (values.set(weights[i].values, at), at + this.sizeOf(i)), 0);
      return { shape: [values.length], values };
    });
  }

  splitData(bundles: TensorData[]): TensorData[] {
    const parts = this.members.map((own, at) => {
      let end = 0;
      return own.map((i) => bundles[at].values.slice(end, (end += this.sizeOf(i))));
    });
    return this.inOrder(parts).map((values, i) => ({ shape: this.weights[i].shape, values }));
  }
}
