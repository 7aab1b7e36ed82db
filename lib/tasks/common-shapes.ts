import { doubles, flag, floats, integers, list, number, numbers, object, text, texts } from '../store/shape';
import type { TensorData } from '../engine/engine';
import type { SigmoidNetwork } from '../learners/sigmoid-network';
import type { Forest } from '../learners/trees';
import type { CategoryInput } from './input-columns';

export const categoryInput = object<CategoryInput>({ name: text, levels: texts });

export const forest = object<Forest>({ roots: integers, feature: integers, value: doubles, left: integers });

export const sigmoidNetwork = object<SigmoidNetwork>({ hidden: number, squashed: flag, weights: doubles });

export const tensors = list(
  object<TensorData>(
    { shape: numbers, values: floats },
    ({ shape, values }) => values.length === shape.reduce((size, side) => size * side, 1),
  ),
  1,
);
