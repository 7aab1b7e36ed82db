// Gradient descent as one computation, with the loss, its gradient and the update, so that any engine can run it.
import { util, type Tensor } from '@tensorflow/tfjs-core';
// Of the CommonJS builds, only this one registers the gradients.
import '@tensorflow/tfjs-layers';
import type { Computation, Engine, TensorData } from '../engine/engine';
import type { Random } from '../random';
import { Bundles } from './bundles';
import type { Optimiser } from './optimisers';

export interface Descent {
  steps: number;
  /** Steps traced as one graph. Each run copies the weights out, which costs more than a step of a dense network. */
  stepsPerRun?: number;
  optimiser: Optimiser;
  /** The shapes of one batch's tensors. */
  batchShapes: number[][];
  tiny?: Computation['tiny'];
  /** The loss, and its gradient for each weight. */
  slopes(weights: Tensor[], batch: Tensor[]): { value: Tensor; grads: Tensor[] };
}

/** One set of weights to train. Several share a descent, since compiling can take longer than a small fit. */
export interface Fit {
  initialWeights: TensorData[];
  /** Arrays of its own each time, as several batches are in use at once. */
  nextBatch(): Float32Array[];
  onStep?(step: number, loss: number): void;
}

/** First weights, within `reach` of zero. */
export function uniformWeights(shape: number[], reach: number, random: Random): TensorData {
  const values = new Float32Array(util.sizeFromShape(shape));
  for (let i = 0; i < values.length; i++) values[i] = reach * (2 * random() - 1);
  return { shape, values };
}

/** The state is the bundles of weights, and then the optimiser's slots for each. */
function step(descent: Descent, bundles: Bundles, state: Tensor[], [rate, ...batch]: Tensor[]) {
  const { optimiser } = descent;
  const weights = state.slice(0, state.length / (1 + optimiser.slots));
  const { value, grads } = descent.slopes(bundles.split(weights), batch);
  const slopes = bundles.join(grads);
  const updated = weights.map((weight, i) => {
    const firstSlot = weights.length + i * optimiser.slots;
    return optimiser.update(weight, slopes[i], state.slice(firstSlot, firstSlot + optimiser.slots), rate);
  });
  return { loss: value, state: [...updated.map(([weight]) => weight), ...updated.flatMap((all) => all.slice(1))] };
}

function stepsOf(descent: Descent, bundles: Bundles, count: number, start: TensorData[]): Computation {
  const shapes = [[], ...descent.batchShapes];
  return {
    inputs: Array.from({ length: count }, () => shapes).flat(),
    state: start,
    tiny: descent.tiny,
    compute: ({ inputs, state }) => {
      const outputs = Array.from({ length: count }, (_, i) => {
        const result = step(descent, bundles, state, inputs.slice(i * shapes.length, (i + 1) * shapes.length));
        state = result.state;
        return result.loss;
      });
      return { outputs, state };
    },
  };
}

/** The trained weights of each fit. */
export async function descend(engine: Engine, descent: Descent, fits: Fit[]): Promise<TensorData[][]> {
  const { optimiser, steps, stepsPerRun = 1 } = descent;
  const bundles = new Bundles(fits[0].initialWeights);
  const starts = fits.map(({ initialWeights }) => bundles.joinData(initialWeights));
  const slots = starts[0].flatMap(({ shape, values }) =>
    Array.from({ length: optimiser.slots }, () => ({ shape, values: new Float32Array(values.length) })),
  );
  const states = starts.map((weights) => [...weights, ...slots]);
  // A second program takes the steps that are left over.
  for (let start = 0; start < steps;) {
    const count = Math.min(stepsPerRun, steps - start);
    const end = steps - ((steps - start) % count);
    const program = await engine.compile(stepsOf(descent, bundles, count, states[0]));
    try {
      for (const [f, fit] of fits.entries()) {
        program.writeState(states[f]);
        for (let at = start; at < end; at += count) {
          const inputs = Array.from({ length: count }, (_, i) => [
            Float32Array.of(optimiser.rate(at + i)),
            ...fit.nextBatch(),
          ]);
          (await program.run(inputs.flat())).forEach(([loss], i) => fit.onStep?.(at + i, loss));
        }
        states[f] = program.readState().map((values, i) => ({ shape: states[f][i].shape, values }));
      }
    } finally {
      await program.dispose();
    }
    start = end;
  }
  return states.map((state) => bundles.splitData(state));
}
