import type { TrainingState } from '../../../lib/workbench/answers';
import { button, el, fill, hint } from '../dom';
import { ask, attempt } from '../server';
import { showTab } from '../tabs';
import { explained, say } from '../words';
import type { Session } from './session';

const POLL_MS = 400;
const MOST_SECONDS_SHOWN = 90;

function progressOf({ done = 0, secondsLeft }: TrainingState): string {
  const percent = Math.round(100 * done);
  if (secondsLeft === undefined) return say('training.running', { percent });
  if (secondsLeft <= MOST_SECONDS_SHOWN) return say('training.seconds', { percent, left: Math.ceil(secondsLeft) });
  return say('training.minutes', { percent, left: Math.round(secondsLeft / 60) });
}

export function showTraining(session: Session): void {
  const { form } = session;
  const [outcome, bar, words] = [el('div'), el('progress'), el('span')];
  const running = el('div', 'running', bar, hint(words, ' · ', say('training.goesOn')));
  const cancel = button(say('training.cancel'), () => attempt(outcome, () => ask(form, 'cancel')));
  const start = button(say('training.start'), () => watch(true), true);

  function showRunning(isRunning: boolean): void {
    running.hidden = cancel.hidden = !isRunning;
    start.hidden = isRunning;
    start.disabled = cancel.disabled = !session.canWrite;
  }

  /** Follows a training to its end, whether this form began it or an earlier one did. */
  async function follow(isOwn: boolean): Promise<void> {
    if (isOwn) await ask(form, 'train');
    let state = await ask<TrainingState>(form, 'training');
    const wasWatched = isOwn || state.done !== undefined;
    while (state.done !== undefined) {
      showRunning(true);
      bar.value = state.done;
      fill(words, progressOf(state));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (form.life.signal.aborted) return;
      state = await ask<TrainingState>(form, 'training');
    }
    if (state.error)
      return fill(outcome, state.error.code === 'cancelled' ? hint(say('training.cancelled')) : explained(state.error));
    if (!wasWatched) return;
    await session.refresh(state.version);
    showTab(form.root, 'report');
  }

  async function watch(isOwn: boolean): Promise<void> {
    fill(outcome);
    start.disabled = true;
    await attempt(outcome, () => follow(isOwn));
    showRunning(false);
  }

  fill(form.slot('training'), outcome, el('div', 'bar', start, running, cancel));
  showRunning(false);
  void watch(false);
}
