export { MachiningError, type ErrorCode } from './errors';
export { frequentItemsets } from './itemsets/frequent-itemsets';
export type { Itemset } from './itemsets/itemset-tree';
export { RegisterMap } from './plc/registers';
export type { Config } from './settings';
export type { TableSource } from './table/read-table';
export type { Prediction, Reason, Report } from './tasks/task';
export { TrainedModel } from './trained-model';
