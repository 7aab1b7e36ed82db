import type { Engine, EngineChoice, EngineSource } from '../engine/engine';
import { engineSource } from '../engine/select-engine';
import { MachiningError } from '../errors';
import { modelFolder } from '../store/folders';
import { ModelStore, type Pointers } from './model-store';
import { findTask } from '../tasks/registry';
import type { ActiveModel, Model, Task } from '../tasks/task';

/** Where a model is kept, and how many threads its networks may use. */
export interface ModelPlace {
  folder: string;
  task: string;
  model: string;
  threads: number;
}

/** A version that a job has just stored. */
export interface Offer {
  version: number;
  seconds: number;
  /** For a person, if it would replace a version that works. */
  waits?: boolean;
  isImported?: boolean;
}

export const approvalIdOf = (version: number): string => `version-${version}`;

/** One named model and its active version, as every node that names it sees them. */
export class SharedModel {
  readonly store: ModelStore;
  private readonly task: Task;
  private pointers: Pointers;
  /** The active version, loaded once for each engine that a node has chosen. */
  private loaded = new Map<EngineChoice, ActiveModel<Model>>();

  constructor(private readonly place: ModelPlace) {
    this.task = findTask(place.task);
    this.store = new ModelStore(modelFolder(place.folder, place.task, place.model), place.task);
    this.pointers = this.store.pointers.read() ?? {};
  }

  get activeVersion(): number | undefined {
    return this.pointers.active;
  }

  get waitingVersion(): number | undefined {
    return this.pointers.waiting;
  }

  engine(choice: EngineChoice): EngineSource {
    return engineSource(choice, this.place.threads);
  }

  async load(version: number, engine: EngineChoice): Promise<ActiveModel<Model>> {
    const { state, report } = this.store.read(version).saved;
    let used: Engine | undefined;
    const model = await this.task.load(state, report, () => (used ??= this.engine(engine)()));
    return { version, report, model, engine: used?.name };
  }

  async active(engine: EngineChoice): Promise<ActiveModel<Model>> {
    let active = this.loaded.get(engine);
    if (active) return active;
    if (this.pointers.active === undefined) {
      throw new MachiningError(
        'no-model',
        `The model '${this.place.model}' has not been trained yet. Send the command train or import first.`,
      );
    }
    this.loaded.set(engine, (active = await this.load(this.pointers.active, engine)));
    return active;
  }

  private get activeIsLearnable(): boolean {
    return this.pointers.active !== undefined && this.store.summary(this.pointers.active).learnable;
  }

  private async point(changes: Pointers): Promise<void> {
    const pointers = { ...this.pointers, ...changes };
    await this.store.pointers.write(pointers);
    this.pointers = pointers;
  }

  /** The version is loaded first, so one that cannot answer never becomes active. */
  async activate(version: number, engine: EngineChoice, newest = this.pointers.newest): Promise<void> {
    if (!this.store.summary(version).learnable && this.activeIsLearnable) {
      throw new MachiningError(
        'refused',
        `Version ${version} learned nothing, so it cannot replace version ${this.pointers.active}.`,
      );
    }
    const next = await this.load(version, engine);
    const { waiting = 0 } = this.pointers;
    await this.point({ active: version, waiting: waiting > version ? waiting : undefined, newest });
    await this.unload();
    this.loaded.set(engine, next);
  }

  /**
   * A new version takes over unless it learned less than the active one, or has to wait for a person. Gives true for an
   * import that is stale: one that is older, or has come before, as a retained message does after a rollback.
   */
  async offer({ version, waits, isImported }: Offer, engine: EngineChoice): Promise<boolean> {
    const { learnable, trainedAt } = this.store.summary(version);
    const replaces = this.activeIsLearnable && version !== this.pointers.active;
    const isNew = !isImported || trainedAt > (this.pointers.newest ?? '');
    if (replaces && !(learnable && isNew)) return !isNew;
    const newest = isNew || !this.activeIsLearnable ? trainedAt : this.pointers.newest;
    await (replaces && waits ? this.point({ waiting: version, newest }) : this.activate(version, engine, newest));
    return false;
  }

  async remove(version: number): Promise<void> {
    const { active, waiting } = this.pointers;
    // Another Node-RED on this folder may have activated it.
    if (version === active || version === this.store.pointers.read()?.active)
      throw new MachiningError('refused', `Version ${version} is active. Activate another first.`);
    if (version === waiting) await this.point({ waiting: undefined });
    this.store.remove(version);
  }

  async unload(): Promise<void> {
    const { loaded } = this;
    this.loaded = new Map();
    for (const { model } of loaded.values()) await model.dispose();
  }
}
