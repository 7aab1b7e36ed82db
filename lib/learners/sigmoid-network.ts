// A network with one small hidden layer of sigmoids and one output. It has about a hundred weights, and trains here in
// less time than an engine takes to load.
import type { Random } from '../random';
import type { Features } from './features';
import { minimise, type Slope } from './minimise';

export interface SigmoidNetwork {
  hidden: number;
  /** Whether the output goes through a sigmoid too. */
  squashed: boolean;
  /** For each hidden unit: a weight for each input, its bias, and its weight in the output. Last, the output's bias. */
  weights: Float64Array;
}

export interface Examples {
  features: Features;
  target: Float64Array;
  rows: Int32Array;
}

const sigmoid = (value: number) => 1 / (1 + Math.exp(-value));

export function newNetwork(inputs: number, hidden: number, squashed: boolean, random: Random): SigmoidNetwork {
  const reach = Math.sqrt(6 / (inputs + hidden));
  const weights = Float64Array.from({ length: hidden * (inputs + 2) + 1 }, () => reach * (2 * random() - 1));
  return { hidden, squashed, weights };
}

function forward(network: SigmoidNetwork, values: Float64Array, start: number, width: number, units?: Float64Array) {
  const { hidden, squashed, weights } = network;
  let output = weights[weights.length - 1];
  for (let unit = 0, at = 0; unit < hidden; unit++, at += width + 2) {
    let total = weights[at + width];
    for (let i = 0; i < width; i++) total += weights[at + i] * values[start + i];
    const level = sigmoid(total);
    if (units) units[unit] = level;
    output += level * weights[at + width + 1];
  }
  return squashed ? sigmoid(output) : output;
}

export const runNetwork = (network: SigmoidNetwork, row: Float64Array): number => forward(network, row, 0, row.length);

/** The mean squared error and its gradient, by back-propagation. */
export function slopeOf(network: SigmoidNetwork, { features: { values, width }, target, rows }: Examples): Slope {
  const { hidden, squashed, weights } = network;
  const gradient = new Float64Array(weights.length);
  const units = new Float64Array(hidden);
  let loss = 0;
  for (let k = 0; k < rows.length; k++) {
    const start = rows[k] * width;
    const output = forward(network, values, start, width, units);
    const error = output - target[rows[k]];
    const back = ((2 * error) / rows.length) * (squashed ? output * (1 - output) : 1);
    loss += (error * error) / rows.length;
    gradient[weights.length - 1] += back;
    for (let unit = 0, at = 0; unit < hidden; unit++, at += width + 2) {
      const inner = back * weights[at + width + 1] * units[unit] * (1 - units[unit]);
      for (let i = 0; i < width; i++) gradient[at + i] += inner * values[start + i];
      gradient[at + width] += inner;
      gradient[at + width + 1] += back * units[unit];
    }
  }
  return { loss, gradient };
}

const MOMENTUM = 0.9;
/** The usual constants of the adaptive rate. */
const [FASTER, SLOWER, TOLERATED] = [1.05, 0.7, 1.04];

/**
 * Gradient descent with momentum. The rate grows while the error falls, and a step that raises it much is taken back.
 * It stops early once the error is below `goal`.
 */
export function trainWithMomentum(
  start: SigmoidNetwork,
  examples: Examples,
  { rate, epochs, goal }: { rate: number; epochs: number; goal: number },
): { network: SigmoidNetwork; losses: number[] } {
  let [network, slope] = [start, slopeOf(start, examples)];
  const velocity = new Float64Array(start.weights.length);
  const losses: number[] = [];
  while (losses.length < epochs && slope.loss > goal) {
    const weights = network.weights.slice();
    for (let i = 0; i < weights.length; i++) {
      velocity[i] = MOMENTUM * velocity[i] - rate * slope.gradient[i];
      weights[i] += velocity[i];
    }
    const tried = { ...network, weights };
    const next = slopeOf(tried, examples);
    if (next.loss <= TOLERATED * slope.loss) {
      if (next.loss < slope.loss) rate *= FASTER;
      [network, slope] = [tried, next];
    } else {
      rate *= SLOWER;
      velocity.fill(0);
    }
    losses.push(slope.loss);
  }
  return { network, losses };
}

/** Minimises the squared errors plus `decay` times the squared weights, by L-BFGS. */
export async function trainWithDecay(start: SigmoidNetwork, examples: Examples, decay: number, steps: number) {
  const share = decay / examples.rows.length;
  const slopeAt = (weights: Float64Array) => {
    const slope = slopeOf({ ...start, weights }, examples);
    for (let i = 0; i < weights.length - 1; i++) {
      slope.loss += share * weights[i] * weights[i];
      slope.gradient[i] += 2 * share * weights[i];
    }
    return slope;
  };
  return { ...start, weights: (await minimise(start.weights, slopeAt, steps)).point };
}
