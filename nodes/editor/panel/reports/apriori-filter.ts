import { el, fill, table, tableRow, titled, type Content } from '../../dom';
import { figure, percent, say } from '../../words';
import type { TaskView } from './view';

interface Rule {
  when: string[];
  gives: string;
  count: number;
  confidence: number;
  lift: number;
}

interface Report {
  rows: { used: number };
  columns?: { name: string }[];
  itemsets: number;
  rules: { found: number; strongest: Rule[] };
  scrapRules?: Rule[];
}

const KEYS = ['when', 'gives', 'count', 'confidence', 'lift'] as const;

const cellsOf = ({ when, gives, count, confidence, lift }: Rule) => [
  when.map((item) => el('span', 'badge', item)),
  el('span', 'badge', gives),
  figure(count),
  percent(confidence),
  figure(lift),
];

function rulesTable(title: string, rules: Rule[] = [], isSortable: boolean): Content {
  function sortBy(key: (typeof KEYS)[number], head: HTMLElement): void {
    const sign = head.ariaSort === 'descending' ? 1 : -1;
    $(head).siblings().removeAttr('aria-sort');
    head.ariaSort = sign > 0 ? 'ascending' : 'descending';
    const order = (a: unknown, b: unknown) =>
      typeof a === 'number' ? a - Number(b) : String(a).localeCompare(String(b));
    fill(
      $(element).find('tbody')[0],
      rules.toSorted((a, b) => sign * order(a[key], b[key])).map((rule) => tableRow(cellsOf(rule))),
    );
  }
  const heads = KEYS.map((key) => {
    const label = say(`report.apriori.${key}`);
    const sorter: HTMLElement = Object.assign(el('button', 'sorter', label), {
      type: 'button',
      onclick: () => sortBy(key, $(sorter).parent()[0]),
    });
    return isSortable ? sorter : label;
  });
  const element = table(heads, rules.map(cellsOf), 'rules');
  return rules.length > 0 && titled(title, element);
}

export const aprioriView: TaskView<Report> = {
  verdict: ({ rules, rows, scrapRules = [] }) => [
    say('report.apriori.verdict', { rules: figure(rules.found), rows: figure(rows.used), scrap: scrapRules.length }),
  ],
  figures: ({ itemsets, rules, scrapRules = [] }) => [
    [say('report.apriori.itemsets'), figure(itemsets)],
    [say('report.apriori.rules'), figure(rules.found)],
    [say('report.apriori.scrapRules'), figure(scrapRules.length)],
  ],
  pictures: ({ rules, scrapRules }, _, { form }) => [
    rulesTable(say('report.apriori.scrapRules'), scrapRules, Boolean(form)),
    rulesTable(say('report.apriori.strongest'), rules.strongest, Boolean(form)),
  ],
  inputs: ({ columns = [] }) => columns.map(({ name }) => name),
};
