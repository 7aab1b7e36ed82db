import * as tf from '@tensorflow/tfjs-core';

/** A weight update as a pure function, so that it can be traced with the loss and its gradient. */
export interface Optimiser {
  /** How many tensors it remembers for each weight. They start at zero. */
  slots: number;
  /** The rate for a step, counted from 0. */
  rate(step: number): number;
  update(weight: tf.Tensor, gradient: tf.Tensor, slots: tf.Tensor[], rate: tf.Tensor): tf.Tensor[];
}

/** SGD with Nesterov momentum, gradients clipped by value, and a rate that decays as 1 / (1 + decay × step). */
export function nesterov(options: { rate: number; momentum: number; clip: number; decay: number }): Optimiser {
  return {
    slots: 1,
    rate: (step) => options.rate / (1 + options.decay * step),
    update(weight, gradient, [carried], rate) {
      // The slot holds momentum × velocity, which saves a pass over the weights.
      const descent = tf.mul(tf.clipByValue(gradient, -options.clip, options.clip), rate);
      const nextCarried = tf.mul(tf.sub(carried, descent), options.momentum);
      return [tf.add(weight, tf.sub(nextCarried, descent)), nextCarried];
    },
  };
}

/** Adam with decoupled weight decay. The rate falls to nothing over `steps`, along half a cosine. */
export function adam(options: { rate: number; steps: number; weightDecay: number }): Optimiser {
  const [beta1, beta2] = [0.9, 0.99];
  // The slots hold sums in place of means, which saves two passes over the weights. `unit` makes up for it.
  const unit = (1 - beta1) / Math.sqrt(1 - beta2);
  return {
    slots: 2,
    rate(step) {
      const unbias = Math.sqrt(1 - beta2 ** (step + 1)) / (1 - beta1 ** (step + 1));
      return (options.rate * unbias * (1 + Math.cos((Math.PI * step) / options.steps))) / 2;
    },
    update(weight, gradient, slots, rate) {
      const first = tf.add(tf.mul(slots[0], beta1), gradient);
      const second = tf.add(tf.mul(slots[1], beta2), tf.square(gradient));
      const direction = tf.div(first, tf.add(tf.sqrt(second), 1e-7 / Math.sqrt(1 - beta2)));
      const decayed = options.weightDecay ? tf.mul(weight, tf.sub(1, tf.mul(rate, options.weightDecay))) : weight;
      return [tf.sub(decayed, tf.mul(direction, tf.mul(rate, unit))), first, second];
    },
  };
}
