// One version's report, in the form and as a page of its own.
import type { StoredReport } from '../../../lib/workbench/answers';
import { button, download, el, fill, hint, note, type Content } from '../dom';
import styles from '../report.css';
import { figure, say, when } from '../words';
import { changeButton } from './change-button';
import { Easel } from './easel';
import { learningCurves } from './reports/pieces';
import type { Session } from './session';

const titleOf = (session: Session, { version, trainedAt }: StoredReport) =>
  say('report.title', { node: session.name, version, when: when(trainedAt) });

function reportOf({ view }: Session, { report, plots }: StoredReport, easel: Easel): Content {
  const { learnable, summary, rows, validation, method } = report;
  const verdict = view.verdict(report).map((sentence) => el('p', 'verdict', sentence));
  const tiles = view.figures(report).map(([label, value]) => el('div', '', el('b', '', value), label));
  const skipped = rows.skipped.map(({ reason, count }) =>
    hint(say('report.skipped', { count: figure(count), reason })),
  );
  return [
    note(
      learnable ? 'good' : 'bad',
      el('b', '', say(learnable ? 'report.good' : 'report.bad')),
      verdict,
      !learnable && summary,
    ),
    el('div', 'tiles', tiles),
    view.pictures(report, plots, easel),
    learningCurves(report, easel),
    el('h4', '', say('report.how')),
    hint(say('report.rows', { used: figure(rows.used), read: figure(rows.read) })),
    skipped,
    hint(say('report.validation', { method, validation })),
    learnable && hint(summary),
  ];
}

/** It has no script, and loads nothing. */
function savePage(session: Session, stored: StoredReport): void {
  const paper = el('main', 'report paper');
  document.body.append(paper);
  const easel = new Easel(paper);
  fill(paper, el('h1', '', titleOf(session, stored)), reportOf(session, stored, easel));
  easel.freeze();
  const page = document.implementation.createHTMLDocument(titleOf(session, stored));
  const meta = (name: string, value: string) => $('<meta>').attr(name, value);
  const policy = meta('http-equiv', 'Content-Security-Policy').attr(
    'content',
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'",
  );
  page.head.prepend(meta('charset', 'utf-8')[0], policy[0], el('style', '', styles));
  page.body.append(paper);
  download(
    `${session.name}-v${stored.version}.html`,
    new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: 'text/html' }),
  );
}

export function showReport(session: Session): void {
  const { form } = session;
  const place = form.slot('report');
  const easel = new Easel(place, form);
  form.life.signal.addEventListener('abort', () => easel.clear());
  session.on('shown', () => {
    const { shown, versions } = session;
    easel.clear();
    if (!shown) return fill(place, hint(say('report.none')));
    const { version } = shown;
    const isActive = versions.some((each) => each.version === version && each.active);
    const inactive = [
      el('span', '', say('report.inactive', { version })),
      session.canWrite && changeButton(session, 'activate', version, place),
    ];
    fill(
      place,
      el(
        'div',
        'bar',
        hint(titleOf(session, shown)),
        button(say('report.save'), () => savePage(session, shown)),
      ),
      !isActive && note('warning', el('div', 'bar', inactive)),
      el('div', 'report', reportOf(session, shown, easel)),
    );
  });
}
