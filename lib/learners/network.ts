import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { onBackend } from '../engine/backends';
import type { Computation, Engine, TensorData } from '../engine/engine';
import type { Optimiser } from './optimisers';

export interface Training {
  steps: number;
  optimiser: Optimiser;
  /** The shapes of one batch's tensors. */
  batchShapes: number[][];
  nextBatch(): Float32Array[];
  loss(forward: (input: tf.Tensor) => tf.Tensor, batch: tf.Tensor[]): tf.Scalar;
  onStep?(step: number, loss: number): void;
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

  /** The loss, its gradient and the update as one computation, whose state is the weights and then the slots. */
  private trainingStep(training: Training): Computation {
    const { optimiser } = training;
    const count = this.initialWeights.length;
    const zeros = this.initialWeights.flatMap(({ shape, values }) =>
      Array.from({ length: optimiser.slots }, () => ({ shape, values: new Float32Array(values.length) })),
    );
    return {
      inputs: [[], ...training.batchShapes],
      state: [...this.initialWeights, ...zeros],
      compute: ({ inputs: [rate, ...batch], state }) => {
        const forward = this.use(state);
        const { variables } = this;
        const { value, grads } = tf.variableGrads(() => training.loss(forward, batch), variables);
        const updated = variables.map(({ name }, i) => {
          const slots = state.slice(count + i * optimiser.slots, count + (i + 1) * optimiser.slots);
          return optimiser.update(state[i], grads[name], slots, rate);
        });
        return {
          outputs: [value],
          state: [...updated.map(([weight]) => weight), ...updated.flatMap((u) => u.slice(1))],
        };
      },
    };
  }

  async train(engine: Engine, training: Training): Promise<TensorData[]> {
    const program = await engine.compile(this.trainingStep(training));
    try {
      for (let step = 0; step < training.steps; step++) {
        const [[loss]] = await program.run([Float32Array.of(training.optimiser.rate(step)), ...training.nextBatch()]);
        training.onStep?.(step, loss);
      }
      const state = program.readState();
      return this.initialWeights.map(({ shape }, i) => ({ shape, values: state[i] }));
    } finally {
      await program.dispose();
    }
  }

  dispose(): void {
    this.layers.dispose();
  }
}
