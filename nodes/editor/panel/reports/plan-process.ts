import { el, folded, table, titled, type Content } from '../../dom';
import { figure, inWords, percent, say } from '../../words';
import type { TaskView } from './view';

interface Example {
  part: unknown;
  proposed: string[];
  actual: string[];
  similarity: number;
}

interface Report {
  attributes: { name: string }[];
  operations: string[];
  similarity: number;
  exact: number;
  examples: Example[];
}

/** Pairs the steps that both routes share, in order. A step of one route alone has no partner. */
function aligned(left: string[], right: string[]): (string | undefined)[][] {
  const shared = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      shared[i][j] = left[i] === right[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const pairs = [];
  for (let [i, j] = [0, 0]; i < left.length || j < right.length;) {
    if (left[i] === right[j]) pairs.push([left[i++], right[j++]]);
    else if (i < left.length && (j === right.length || shared[i + 1][j] >= shared[i][j + 1]))
      pairs.push([left[i++], undefined]);
    else pairs.push([undefined, right[j++]]);
  }
  return pairs;
}

function sideBySide({ part, proposed, actual, similarity }: Example, open: boolean): Content {
  const rows = aligned(proposed, actual).map((pair) =>
    pair.map((step) => (pair[0] === pair[1] ? step : step && el('mark', '', step))),
  );
  const steps = table([say('report.plan.proposed'), say('report.plan.actual')], rows, 'routes');
  return Object.assign(
    folded(say('report.plan.example', { part: inWords(part), similarity: percent(similarity) }), steps),
    { open },
  );
}

export const planView: TaskView<Report> = {
  verdict: ({ similarity, exact }) => [
    say('report.plan.verdict', { similarity: percent(similarity), exact: percent(exact) }),
  ],
  figures: ({ similarity, exact, operations }) => [
    [say('report.plan.similarity'), percent(similarity)],
    [say('report.plan.exact'), percent(exact)],
    [say('report.plan.operations'), figure(operations.length)],
  ],
  pictures: ({ examples }, _, { form }) =>
    titled(
      say('report.plan.examples'),
      examples.map((example, i) => sideBySide(example, !form || i === examples.length >> 1)),
    ),
  inputs: ({ attributes }) => attributes.map(({ name }) => name),
  answer({ details }) {
    const { steps = [] } = details as { steps?: { operation: string; confidence: number }[] };
    const rows = steps.map(({ operation, confidence }, i) => [`${i + 1}. ${operation}`, percent(confidence)]);
    return table([say('report.plan.proposed'), say('report.apriori.confidence')], rows, 'figures');
  },
};
