// The entry point for scripts, which docs/library.md describes. Nothing else in the package is public.
export { MachiningError, type ErrorCode } from './errors';
export { frequentItemsets } from './itemsets/frequent-itemsets';
export type { Itemset } from './itemsets/itemset-tree';
export { RegisterMap } from './plc/registers';
export type { Prediction, Reason, Report } from './results';
export type { Config } from './settings';
export type { TableSource } from './table/read-table';
export { TrainedModel, type Answers, type NodeType } from './trained-model';
