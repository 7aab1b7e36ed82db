// A user's script. The install test compiles it, strictly, against the installed package.
import {
  frequentItemsets,
  MachiningError,
  RegisterMap,
  TrainedModel,
  type ErrorCode,
  type Itemset,
  type Reason,
} from '@shopfloor/node-red-machining';

await using model = await TrainedModel.train('compensate', { filename: 'log.csv' }, { targets: ['size'] });
const learnable: boolean = model.report.learnable;
const answer = await model.predict({ spindle: 31, bed: 24 }, { reset: true });
const size: number = answer.value.size;
const reasons: Reason[] = answer.reasons;
const itemsets: Itemset[] = frequentItemsets([['a', 'b'], ['a']], { minSupport: 1 });
const words: number[] = new RegisterMap({ registers: [{ name: 'size' }] }).encode({ size });

let code: ErrorCode | undefined;
try {
  // @ts-expect-error There is no such node.
  await TrainedModel.train('polish', []);
} catch (error) {
  if (error instanceof MachiningError) code = error.code;
}

console.log(JSON.stringify({ learnable, reasons, itemsets, words, code }));
