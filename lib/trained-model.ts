import type { EngineSource } from './engine/engine';
import { engineSource, readEngineSettings } from './engine/select-engine';
import { MachiningError } from './errors';
import type { Prediction, Report } from './results';
import { SettingsReader, type Config } from './settings';
import { decodeModel, encodeModel, type SavedModel } from './models/model-file';
import type { TableSource } from './table/read-table';
import { findTask } from './tasks/registry';
import type { Model } from './tasks/task';

/** What `predict` gives as `value`, for each type of node. */
export interface Answers {
  /** The record as it came. */
  'apriori-filter': unknown;
  /** Each target's prediction. It is no offset: it has passed no guard. */
  compensate: Record<string, number>;
  'inspect-image': { verdict: 'pass' | 'fail' | 'unsure'; score: number; label: string; similarity: number };
  /** Nothing until a window is full. */
  'diagnose-fault': { label: string; confidence: number; probabilities: Record<string, number> } | undefined;
  'plan-process': { route: string[]; confidence: number };
  'green-score': { score: number; grade: 'excellent' | 'good' | 'poor'; value: number };
  'optimize-params': Record<string, number>;
}

export type NodeType = keyof Answers;

/** A model for scripts. It runs in the caller's process, and its answers pass through none of a node's guards. */
export class TrainedModel<Type extends NodeType = NodeType> {
  private run: (record: unknown) => Promise<Prediction>;

  private constructor(
    private readonly saved: SavedModel,
    private readonly model: Model,
    private readonly settings: unknown,
  ) {
    this.run = model.newRun(settings);
  }

  private static async open<Type extends NodeType>(saved: SavedModel, config: Config): Promise<TrainedModel<Type>> {
    const task = findTask(saved.task);
    const settings = task.readSettings(new SettingsReader(config));
    return new TrainedModel(saved, await task.load(saved.state, saved.report, engineFor(config)), settings);
  }

  /** `config` takes the node's settings, and also `engine` and `threads`. */
  static async train<Type extends NodeType>(
    type: Type,
    source: TableSource,
    config: Config = {},
  ): Promise<TrainedModel<Type>> {
    const task = findTask(type);
    const settings = task.readSettings(new SettingsReader(config));
    const trained = await task.train({ source }, settings, { engine: engineFor(config), progress() {} });
    return TrainedModel.open({ task: type, trainedAt: new Date().toISOString(), ...trained }, config);
  }

  /** Takes what `save` or a node's `export` gave. `Type` is the caller's word, and is not checked. */
  static async load<Type extends NodeType = NodeType>(
    bytes: Uint8Array,
    config: Config = {},
  ): Promise<TrainedModel<Type>> {
    return TrainedModel.open(decodeModel(bytes), config);
  }

  get report(): Report & Record<string, unknown> {
    return { ...this.saved.report };
  }

  /** Records follow one another in a run, until `reset` starts the next. */
  predict(record: unknown, { reset = false } = {}): Promise<Prediction<Answers[Type]>> {
    if (reset) this.run = this.model.newRun(this.settings);
    return this.run(record) as Promise<Prediction<Answers[Type]>>;
  }

  /** A command of the task's own, such as `recommend` or `rank`. */
  async ask(command: string, payload?: unknown): Promise<Prediction> {
    const answer = this.model.ask?.(command, payload, this.settings);
    if (answer) return answer;
    throw new MachiningError('bad-command', `A ${this.saved.task} model has no command '${command}'.`);
  }

  /** Scores the model on labelled data. */
  evaluate(source: TableSource): Promise<Record<string, unknown>> {
    return this.model.evaluate({ source }, this.settings);
  }

  /** A node's `import` takes this. */
  save(): Buffer {
    return encodeModel(this.saved);
  }

  /** Frees the engine's memory. `await using` does it too. */
  dispose(): Promise<void> {
    return this.model.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}

function engineFor(config: Config): EngineSource {
  const { engine, threads } = readEngineSettings(new SettingsReader(config));
  return engineSource(engine, threads);
}
