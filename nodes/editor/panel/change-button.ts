// A change of versions, which machines will feel, is asked about first.
import { button, el } from '../dom';
import { ask, attempt } from '../server';
import { say } from '../words';
import type { Session } from './session';

const QUESTIONS = { activate: 'versions.confirmActivate', delete: 'versions.confirmDelete' };

export function changeButton(
  session: Session,
  command: keyof typeof QUESTIONS,
  version: number,
  problems: Element,
): HTMLButtonElement {
  const label = say(`versions.${command}`);
  const carryOut = async () => {
    await ask(session.form, command, { version });
    await session.refresh();
  };
  return button(label, () => {
    const no = button(say('versions.keep'), () => dialog.close());
    const yes = button(label, () => (dialog.close(), attempt(problems, carryOut)), true);
    const question = el('p', '', say(QUESTIONS[command], { version }));
    const dialog: HTMLDialogElement = el('dialog', '', question, el('div', 'buttons', no, yes));
    dialog.onclose = () => dialog.remove();
    // Escape closes this, and not the form behind it.
    dialog.onkeydown = (event) => event.stopPropagation();
    session.form.root.append(dialog);
    dialog.showModal();
  });
}
