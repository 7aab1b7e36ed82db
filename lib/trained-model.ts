import type { EngineSource } from './engine/engine';
import { engineSource, readEngineSettings } from './engine/select-engine';
import { MachiningError } from './errors';
import { SettingsReader, type Config } from './settings';
import { decodeModel, encodeModel, type SavedModel } from './models/model-file';
import type { TableSource } from './table/read-table';
import { findTask } from './tasks/registry';
import type { Model, Prediction, Report } from './tasks/task';

/** A model for scripts. It runs in the caller's process, and its answers pass through none of a node's guards. */
export class TrainedModel {
  private run: (record: unknown) => Promise<Prediction>;

  private constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
    private readonly settings: unknown,
  ) {
    this.run = model.newRun(settings);
  }

  private static async open(saved: SavedModel, config: Config): Promise<TrainedModel> {
    const task = findTask(saved.task);
    const settings = task.readSettings(new SettingsReader(config));
    return new TrainedModel(saved, await task.load(saved.state, saved.report, engineFor(config)), settings);
  }

  /** `config` takes the node's settings, and also `engine` and `threads`. */
  static async train(taskName: string, source: TableSource, config: Config = {}): Promise<TrainedModel> {
    const task = findTask(taskName);
    const settings = task.readSettings(new SettingsReader(config));
    const trained = await task.train({ source }, settings, { engine: engineFor(config), progress() {} });
    return TrainedModel.open({ task: taskName, trainedAt: new Date().toISOString(), ...trained }, config);
  }

  /** Takes what `save` or a node's `export` gave. */
  static async load(bytes: Uint8Array, config: Config = {}): Promise<TrainedModel> {
    return TrainedModel.open(decodeModel(bytes), config);
  }

  get report(): Report {
    return this.saved.report;
  }

  /** Records follow one another in a run, until `reset` starts the next. */
  predict(record: unknown, { reset = false } = {}): Promise<Prediction> {
    if (reset) this.run = this.model.newRun(this.settings);
    return this.run(record);
  }

  /** A command of the task's own, such as `recommend` or `rank`. */
  async ask(command: string, payload?: unknown): Promise<Prediction> {
    const answer = this.model.ask?.(command, payload, this.settings);
    if (answer) return answer;
    throw new MachiningError('bad-command', `A ${this.saved.task} model has no command '${command}'.`);
  }

  evaluate(source: TableSource): Promise<Record<string, unknown>> {
    return this.model.evaluate({ source }, this.settings);
  }

  /** A node's `import` takes this. */
  save(): Buffer {
    return encodeModel(this.saved);
  }

  dispose(): Promise<void> {
    return this.model.dispose();
  }
}

function engineFor(config: Config): EngineSource {
  const { engine, threads } = readEngineSettings(new SettingsReader(config));
  return engineSource(engine, threads);
}
