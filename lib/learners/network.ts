import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { onBackend } from '../engine/backends';
import type { Engine, TensorData } from '../engine/engine';
import { descend, type Descent, type Fit } from './descent';

export interface Training extends Omit<Descent, 'slopes'> {
  loss(forward: (input: tf.Tensor) => tf.Tensor, batch: tf.Tensor[]): tf.Scalar;
}

/** Layers, seen as a function of their weights, so that any engine can train and run them. */
export class Network {
  private readonly layers: LayersModel;
  readonly initialWeights: TensorData[];

  constructor(build: () => LayersModel) {
    this.layers = onBackend('cpu', build);
    this.initialWeights = this.variables.map((variable) => ({
      shape: variable.shape,
      values: variable.dataSync<'float32'>(),
    }));
  }

  private get variables(): tf.Variable[] {
    return this.layers.trainableWeights.map((weight) => weight.read() as tf.Variable);
  }

  private use(weights: tf.Tensor[]): (input: tf.Tensor) => tf.Tensor {
    this.variables.forEach((variable, i) => variable.assign(weights[i]));
    return (input) => this.layers.apply(input) as tf.Tensor;
  }

  forward(weights: tf.Tensor[], input: tf.Tensor): tf.Tensor {
    return this.use(weights)(input);
  }

  /** The trained weights of each fit. */
  train(engine: Engine, training: Training, fits: Fit[]): Promise<TensorData[][]> {
    const slopes: Descent['slopes'] = (weights, batch) => {
      const { variables } = this;
      const forward = this.use(weights);
      const { value, grads } = tf.variableGrads(() => training.loss(forward, batch), variables);
      return { value, grads: variables.map(({ name }) => grads[name]) };
    };
    return descend(engine, { ...training, slopes }, fits);
  }

  dispose(): void {
    this.layers.dispose();
  }
}
