import { either, flag, integers, list, number, object, oneOf, optional, text, texts } from '../../store/shape';
import type { Rule } from '../../itemsets/rules';
import type { FilterState } from './train';

const rules = list(
  object<Rule>({ when: texts, gives: text, count: number, support: number, confidence: number, lift: number }),
);

export const stateShape = object<FilterState>({
  columns: list(object({ name: text, filtered: flag, separator: optional(text), binWidth: optional(number) })),
  pass: optional(
    object({
      text,
      clauses: list(
        object({ column: text, operator: oneOf('<', '<=', '>', '>=', '=', '!='), value: either(number, text) }),
        1,
      ),
    }),
  ),
  rowCount: number,
  minCount: number,
  itemsets: object({ names: texts, parent: integers, item: integers, count: integers }),
  rules,
  scrapRules: rules,
});
