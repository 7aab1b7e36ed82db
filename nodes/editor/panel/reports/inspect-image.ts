import { el, picture, titled, type Content } from '../../dom';
import { figure, percent, say } from '../../words';
import { classVerdict, confusionMatrix, type ClassScore } from './pieces';
import { scoreHistogram, type Scores } from './score-histogram';
import type { TaskView } from './view';

interface Report {
  threshold?: number;
  goodStopped: number | null;
  badPassed: number | null;
  classes: ClassScore;
  scores: Scores;
}

interface Worst {
  side: 'good' | 'bad';
  name: string;
  score: number;
  picture: string;
}

function gallery(title: string, pictures: Worst[] = []): Content {
  const cards = pictures.map(({ name, score, picture: url }) =>
    el('figure', '', picture(url, name), el('figcaption', '', el('b', '', figure(score)), el('small', '', name))),
  );
  return cards.length > 0 && titled(title, el('div', 'gallery', cards));
}

export const inspectView: TaskView<Report, { worst: Worst[] }> = {
  verdict({ goodStopped, badPassed, classes, scores: { good, bad } }) {
    if (goodStopped === null) return [classVerdict(classes)];
    return [
      say('report.inspect.stops', { share: percent(goodStopped), count: figure(good.length) }),
      say(`report.inspect.${badPassed === null ? 'unmeasured' : 'passes'}`, {
        share: percent(badPassed),
        count: figure(bad.length),
      }),
    ];
  },
  figures: ({ goodStopped, badPassed, threshold, classes }) => [
    [say('report.inspect.stopped'), percent(goodStopped)],
    [say('report.inspect.passed'), percent(badPassed)],
    [say('report.inspect.threshold'), figure(threshold)],
    [say('report.accuracy'), percent(classes.accuracy)],
  ],
  pictures({ scores, threshold, classes }, plots, easel) {
    const { good, bad } = Object.groupBy(plots?.worst ?? [], ({ side }) => side);
    return [
      threshold !== undefined && scoreHistogram(scores, threshold, easel),
      gallery(say('report.inspect.worstGood'), good),
      gallery(say('report.inspect.worstBad'), bad),
      confusionMatrix(classes),
    ];
  },
  inputs: () => undefined,
};
