import {
  doubles,
  either,
  flag,
  floats,
  list,
  number,
  numbers,
  object,
  oneOf,
  optional,
  text,
  texts,
} from '../../store/shape';
import { categoryInput, forest, tensors } from '../common-shapes';
import type { RandomKernels } from '../../signals/random-kernels';
import type { Input } from './channels';
import type { Member } from './members';
import type { DiagnoseState } from './state';

type MemberWith<Part extends string> = Extract<Member, Record<Part, unknown>>;

const linear = list(doubles);

const kernels = list(
  object<RandomKernels[number]>({
    dilation: number,
    kernels: list(object({ raised: numbers, channels: numbers, padded: flag, thresholds: floats })),
  }),
);

const member = either<Member>(
  object<Exclude<MemberWith<'linear'>, MemberWith<'kernels'>>>({ name: oneOf('spectrum', 'linear'), linear }),
  object<MemberWith<'kernels'>>({ name: oneOf('kernels'), kernels, linear }),
  object<MemberWith<'forest'>>({ name: oneOf('forest', 'quantiles', 'extra-trees'), forest }),
  object<MemberWith<'weights'>>({ name: oneOf('cnn'), weights: tensors }),
);

const numberInput = object<Extract<Input, { centre: number }>>({ name: text, centre: number, scale: number });

export const stateShape = object<DiagnoseState>(
  {
    inputs: list(either(numberInput, categoryInput), 1),
    window: number,
    stride: number,
    clock: optional(object({ column: text, dates: flag, step: number, longestStep: number })),
    sampleRate: optional(number),
    label: optional(text),
    group: optional(text),
    classes: list(text, 1),
    healthy: texts,
    members: list(member),
    stack: optional(object({ temperatures: numbers, takesLogs: flag, linear, calibration: linear })),
    memories: list(
      object({ examples: list(floats), centre: doubles, spread: doubles, leeway: doubles, distances: doubles }),
    ),
    quietest: doubles,
  },
  ({ classes, memories, members, stack }) =>
    memories.length === classes.length && (classes.length === 1 || (stack !== undefined && members.length > 0)),
);
