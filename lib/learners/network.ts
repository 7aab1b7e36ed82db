import * as tf from '@tensorflow/tfjs-core';
import type { LayersModel } from '@tensorflow/tfjs-layers';
import { onBackend } from '../engine/backends';
import type { Computation, Engine, TensorData } from '../engine/engine';
import type { Optimiser } from './optimisers';

export interface Training {
  steps: number;
  /** Steps traced as one graph. Each run copies the weights out, which costs more than a step of a dense network. */
  stepsPerRun?: number;
  optimiser: Optimiser;
  /** The shapes of one batch's tensors. */
  batchShapes: number[][];
  tiny?: Computation['tiny'];
  loss(forward: (input: tf.Tensor) => tf.Tensor, batch: tf.Tensor[]): tf.Scalar;
}

/** One set of weights to train. Several share a training, since compiling can take longer than a small fit. */
export interface Fit {
  initialWeights: TensorData[];
  /** Arrays of its own each time, as several batches are in use at once. */
  nextBatch(): Float32Array[];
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

  /** The loss, its gradient and the update. The state is the weights, and then the optimiser's slots for each. */
  private step(training: Training, state: tf.Tensor[], [rate, ...batch]: tf.Tensor[]) {
    const { optimiser } = training;
    const { variables } = this;
    const forward = this.use(state);
    const { value, grads } = tf.variableGrads(() => training.loss(forward, batch), variables);
    const updated = variables.map(({ name }, i) => {
      const firstSlot = variables.length + i * optimiser.slots;
      return optimiser.update(state[i], grads[name], state.slice(firstSlot, firstSlot + optimiser.slots), rate);
    });
    return { loss: value, state: [...updated.map(([weight]) => weight), ...updated.flatMap((all) => all.slice(1))] };
  }

  private steps(training: Training, count: number, start: TensorData[]): Computation {
    const shapes = [[], ...training.batchShapes];
    return {
      inputs: Array.from({ length: count }, () => shapes).flat(),
      state: start,
      tiny: training.tiny,
      compute: ({ inputs, state }) => {
        const outputs = Array.from({ length: count }, (_, i) => {
          const result = this.step(training, state, inputs.slice(i * shapes.length, (i + 1) * shapes.length));
          state = result.state;
          return result.loss;
        });
        return { outputs, state };
      },
    };
  }

  /** The trained weights of each fit. */
  async train(engine: Engine, training: Training, fits: Fit[]): Promise<TensorData[][]> {
    const { optimiser, steps, stepsPerRun = 1 } = training;
    const slots = this.initialWeights.flatMap(({ shape, values }) =>
      Array.from({ length: optimiser.slots }, () => ({ shape, values: new Float32Array(values.length) })),
    );
    const states = fits.map(({ initialWeights }) => [...initialWeights, ...slots]);
    // A second program takes the steps that are left over.
    for (let first = 0; first < steps;) {
      const count = Math.min(stepsPerRun, steps - first);
      const end = steps - ((steps - first) % count);
      const program = await engine.compile(this.steps(training, count, states[0]));
      try {
        for (const [f, fit] of fits.entries()) {
          program.writeState(states[f]);
          for (let step = first; step < end; step += count) {
            const inputs = Array.from({ length: count }, (_, i) => [
              Float32Array.of(optimiser.rate(step + i)),
              ...fit.nextBatch(),
            ]);
            (await program.run(inputs.flat())).forEach(([loss], i) => fit.onStep?.(step + i, loss));
          }
          states[f] = program.readState().map((values, i) => ({ shape: states[f][i].shape, values }));
        }
      } finally {
        await program.dispose();
      }
      first = end;
    }
    return states.map((state) => state.slice(0, this.initialWeights.length));
  }

  dispose(): void {
    this.layers.dispose();
  }
}
