// The first step: data is uploaded or named, and previewed.
import type { Preview } from '../../../lib/workbench/answers';
import { button, el, fill, hint, note } from '../dom';
import { ask, attempt, failure, newest } from '../server';
import { figure, say } from '../words';
import { ColumnTicks } from './column-ticks';
import { dropZone, namesOf, type Chosen, type Picker } from './files';
import { PictureClasses } from './picture-classes';
import type { Session } from './session';
import { upload } from './upload';

const ROWS_SHOWN = 5;
const INVITATIONS: Record<string, [string, Picker[]]> = {
  tables: ['dropTable', ['chooseFile']],
  signals: ['dropSignals', ['chooseFile', 'chooseFolder']],
  pictures: ['dropPictures', ['chooseFolder', 'chooseFiles']],
};

function describe({ name, classes, table }: Preview): string {
  if (!classes) return say('data.table', { name, rows: figure(table?.rowCount), columns: table?.columns.length });
  return say('data.files', {
    files: figure(classes.reduce((total, { count }) => total + count, 0)),
    classes: classes.length,
  });
}

export function showData(session: Session): void {
  const { form, task } = session;
  const { takes = 'tables' } = task;
  if (!session.canWrite) return fill(form.slot('source'), note('warning', say('data.readOnly')));
  const [place, begin] = [form.slot('preview'), newest()];
  const choices = takes === 'pictures' ? new PictureClasses(form) : new ColumnTicks(form, task);
  let [isNew, isSending] = [false, false];

  const remove = () => attempt(place, () => ask(form, 'clear').then(read));

  function read(): Promise<void> {
    const isNewest = begin();
    const removal = !form.get('dataPath') && button(say('data.remove'), remove);
    fill(place, hint(say('data.reading')));
    const problem = el('div');
    return attempt(problem, async () => {
      const preview = await ask<Preview | null>(form, 'preview', { rows: ROWS_SHOWN });
      if (!isNewest() || form.life.signal.aborted) return;
      session.preview = preview;
      form.root.classList.toggle('machining-has-data', preview !== null);
      if (preview) fill(place, el('div', 'bar', el('b', '', describe(preview)), removal), choices.show(preview, isNew));
      else fill(place, hint(say('data.gathered')));
      isNew = false;
      session.announce('preview');
    }).then(() => {
      if (isNewest() && problem.hasChildNodes()) fill(place, problem, removal);
    });
  }

  async function send(files: Chosen[]): Promise<void> {
    const names = namesOf(files);
    const isOneTable = takes !== 'pictures' && files.length === 1 && !names[0].includes('/');
    if (takes === 'tables' && !isOneTable) throw failure('bad-table', say('data.oneFile'));
    const bar = Object.assign(el('progress'), {
      max: files.reduce((total, { file }) => total + file.size, 1),
      value: 0,
    });
    const words = hint();
    begin();
    fill(place, words, bar);
    // Pictures add up, so that each class can be dropped by itself.
    if (takes === 'signals' && !isOneTable) await ask(form, 'clear');
    for (const [i, { file }] of files.entries()) {
      fill(words, say('data.uploading', { done: i + 1, total: files.length }));
      const before = bar.value;
      await upload(
        form,
        file,
        { area: 'data', name: names[i], replaces: isOneTable },
        (bytes) => (bar.value = before + bytes),
      );
    }
    form.set('dataPath', '');
  }

  async function take(files: Chosen[]): Promise<void> {
    if (isSending) return;
    isSending = true;
    form.slot('training').inert = true;
    await attempt(place, () => send(files));
    form.slot('training').inert = isSending = false;
  }

  const [invitation, pickers] = INVITATIONS[takes];
  const needsName = RED.nodes.subflow(form.node.z) && !form.get('model');
  fill(
    form.slot('source'),
    needsName && note('warning', say('data.inSubflow')),
    dropZone(say(`data.${invitation}`), pickers, take),
  );
  form.onChange(['dataPath'], () => ((isNew = true), read()));
  form.onChange(['categories', 'missingValues', 'encoding', 'decimal', 'dateOrder', 'sheet', 'settings'], read);
  void read();
}
