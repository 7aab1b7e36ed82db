// Asks the shown version a question, outside the flow.
import type { Trial } from '../../../lib/workbench/answers';
import { button, el, fill, folded, hint, note, picture, type Content } from '../dom';
import { ask, attempt } from '../server';
import { explained, inWords, say } from '../words';
import { dropZone, type Chosen } from './files';
import { valuesTable } from './reports/pieces';
import type { Session } from './session';
import { upload } from './upload';

function answerOf({ view }: Session, trial: Trial): Content {
  const { port, payload, details: { reasons = [], heatMap, ...details } = {} } = trial;
  const plain = () => (payload === undefined ? hint(say('try.unchanged')) : valuesTable(payload as object));
  return [
    note(port === 1 ? 'good' : 'warning', el('b', '', say(`try.port${port}`))),
    reasons.map((reason) => explained(reason, 'warning')),
    view.answer?.(trial) ?? plain(),
    picture(heatMap as string | undefined, say('try.heatMap')),
    folded(say('try.details'), el('pre', '', JSON.stringify({ payload, details }, null, 2))),
  ];
}

export function showTrial(session: Session): void {
  const { form, task, view } = session;
  const answer = Object.assign(el('div', 'answer'), { ariaLive: 'polite' });
  const inputs = new Map<string, HTMLInputElement>();

  const put = (question: object, before?: () => Promise<void>) =>
    attempt(answer, async () => {
      fill(answer, el('progress'));
      await before?.();
      fill(answer, answerOf(session, await ask<Trial>(form, 'try', { version: session.shown?.version, ...question })));
      answer.firstElementChild?.scrollIntoView({ block: 'nearest' });
    });

  function recordForm(names: string[]): Content {
    const typed = () => put({ record: Object.fromEntries(names.map((name) => [name, inputs.get(name)?.value])) });
    const labels = names.map((name) => {
      // What was typed stays when another version is shown.
      const input = inputs.get(name) ?? Object.assign(el('input'), { type: 'text' });
      const example = session.preview?.table?.rows[0]?.[name];
      input.value ||= typeof example === 'number' ? String(example) : inWords(example);
      input.onkeydown = ({ key, ctrlKey }) => void (key === 'Enter' && !ctrlKey && typed());
      inputs.set(name, input);
      return el('label', '', el('span', '', name), input);
    });
    const recommends =
      task.usualCommand === 'recommend' &&
      button(say('try.recommend'), () => put({ command: 'recommend', record: {} }), true);
    return [
      recommends && [recommends, hint(say('try.orType'))],
      el('div', 'row', labels),
      el('div', 'buttons', button(say('try.answer'), typed, !recommends)),
    ];
  }

  function show(): void {
    const { shown, canWrite } = session;
    if (!shown || !canWrite) return fill(form.slot('try'), hint(say(shown ? 'data.readOnly' : 'report.none')));
    const names = view.inputs(shown.report, form);
    const send = ([{ file }]: Chosen[]) => put({}, () => upload(form, file, { area: 'passing', name: file.name }));
    const invitation = say(task.takes === 'pictures' ? 'try.dropPicture' : 'try.dropSamples');
    fill(
      form.slot('try'),
      hint(say('try.safe', { version: shown.version })),
      names ? recordForm(names) : dropZone(invitation, ['chooseFile'], send),
      answer,
    );
  }

  session.on('shown', () => (fill(answer), show()));
  session.on('preview', show);
}
