// From a file to a working model: the panel that all learning nodes share.
import type { TaskForm } from '../define-task';
import type { Form } from '../form';
import { showData } from './data';
import { showReport } from './report';
import { Session } from './session';
import { showTraining } from './training';
import { showTrial } from './try-it';
import { showVersions } from './versions';

export function openPanel(form: Form, task: TaskForm): void {
  const session = new Session(form, task);
  for (const show of [showData, showTraining, showReport, showTrial, showVersions]) show(session);
  form.onChange(['model', 'settings'], () => session.refresh());
  void session.refresh();
}
