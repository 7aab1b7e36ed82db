import type { Version } from '../../../lib/workbench/answers';
import { button, checkbox, download, el, fill, hint, table } from '../dom';
import { ask, attempt } from '../server';
import { showTab } from '../tabs';
import { figure, say, when } from '../words';
import { changeButton } from './change-button';
import { pickButton, type Chosen } from './files';
import type { Session } from './session';
import { upload } from './upload';

async function comparison(session: Session, versions: number[]): Promise<HTMLElement> {
  if (versions.length < 2) return hint(say('versions.compareHint'));
  const stored = await Promise.all(versions.map((version) => session.reportOf(version)));
  const figures = stored.map(
    ({ report }) =>
      new Map([
        ...session.view.figures(report),
        [say('report.method'), report.method],
        [say('report.used'), figure(report.rows.used)],
      ]),
  );
  const labels = new Set(figures.flatMap((each) => [...each.keys()]));
  const heads = [say('versions.compare'), ...versions.map((version) => `${say('versions.version')} ${version}`)];
  return table(
    heads,
    Array.from(labels, (label) => [label, ...figures.map((each) => each.get(label) ?? '–')]),
    'comparison',
  );
}

export function showVersions(session: Session): void {
  const { form, canWrite } = session;
  const [problems, compared] = [el('div'), el('div')];
  const ticked = new Set<number>();

  function tick(version: number, isOn: boolean): Promise<void> {
    ticked[isOn ? 'add' : 'delete'](version);
    return attempt(compared, async () =>
      fill(
        compared,
        await comparison(
          session,
          [...ticked].sort((a, b) => a - b),
        ),
      ),
    );
  }

  async function save(version: number): Promise<void> {
    const file = await ask<Blob>(form, 'download', { version }, { xhrFields: { responseType: 'blob' } });
    if (file.type === 'application/json') throw (JSON.parse(await file.text()) as { failure: Error }).failure;
    download(`${session.name}-v${version}.model`, file);
  }

  async function take([{ file }]: Chosen[]): Promise<void> {
    await upload(form, file, { area: 'passing', name: 'model' });
    await session.refresh(await ask<number>(form, 'import'));
  }

  const rowOf = ({ version, trainedAt, active, learnable }: Version) => [
    el(
      'label',
      '',
      checkbox(`${say('versions.compare')} ${version}`, false, (isOn) => void tick(version, isOn)),
      String(version),
    ),
    when(trainedAt),
    [
      active && el('span', 'badge good', say('versions.active')),
      !learnable && el('span', 'badge bad', say('versions.unlearned')),
    ],
    el('div', 'buttons', [
      button(say('versions.show'), () => session.refresh(version).then(() => showTab(form.root, 'report'))),
      canWrite && button(say('versions.download'), () => attempt(problems, () => save(version))),
      canWrite &&
        !active &&
        (['activate', 'delete'] as const).map((command) => changeButton(session, command, version, problems)),
    ]),
  ];

  session.on('versions', () => {
    const { versions } = session;
    ticked.clear();
    fill(problems);
    fill(compared, versions.length > 1 && hint(say('versions.compareHint')));
    const heads = [...['version', 'trained', 'state'].map((key) => say(`versions.${key}`)), ''];
    fill(
      form.slot('versions'),
      problems,
      versions.length > 0 ? table(heads, versions.toReversed().map(rowOf), 'versions') : hint(say('report.none')),
      compared,
      canWrite && pickButton(say('versions.upload'), 'chooseFile', (files) => attempt(problems, () => take(files))),
    );
  });
}
