// What the tabs of one open form know in common.
import type { Preview, StoredReport, Version } from '../../../lib/workbench/answers';
import type { TaskForm } from '../define-task';
import type { Form } from '../form';
import { ask, attempt, newest } from '../server';
import { VIEWS } from './reports/views';
import type { TaskView } from './reports/view';

type Topic = 'preview' | 'versions' | 'shown';

export class Session {
  preview: Preview | null = null;
  versions: Version[] = [];
  /** The version that Report and Try it are about. */
  shown: StoredReport | undefined;
  readonly view: TaskView;
  readonly canWrite = RED.user.hasPermission('machining.write');
  private readonly events = new EventTarget();
  private readonly begin = newest();

  constructor(
    readonly form: Form,
    readonly task: TaskForm,
  ) {
    this.view = VIEWS[form.node.type];
  }

  on(topic: Topic, listener: () => void): void {
    this.events.addEventListener(topic, listener, { signal: this.form.life.signal });
  }

  announce(topic: Topic): void {
    this.events.dispatchEvent(new Event(topic));
  }

  reportOf(version: number): Promise<StoredReport> {
    return ask(this.form, 'report', { version });
  }

  /** Reads the versions again, and shows the wanted one, or else the active or the newest. */
  refresh(wanted?: number): Promise<void> {
    return attempt(this.form.slot('report'), async () => {
      const isNewest = this.begin();
      const versions = await ask<Version[]>(this.form, 'versions');
      if (!isNewest()) return;
      this.versions = versions;
      this.announce('versions');
      const version = wanted ?? (versions.find(({ active }) => active) ?? versions.at(-1))?.version;
      const shown = version ? await this.reportOf(version) : undefined;
      if (!isNewest()) return;
      this.shown = shown;
      this.announce('shown');
    });
  }

  /** For a saved file. */
  get name(): string {
    return (this.form.get('name') || this.form.get('model') || this.form.node.type) as string;
  }
}
