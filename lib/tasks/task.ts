import type { EngineSource } from '../engine/engine';
import type { Prediction, Reason, Report } from '../results';
import type { SettingsReader } from '../settings';
import type { Shape } from '../store/shape';
import type { TableSource } from '../table/read-table';
import type { Table } from '../table/table';
import type { Row } from '../values';

export const GO = 1;
export const ATTENTION = 2;
export const REPORT = 3;

export interface Output {
  port: typeof GO | typeof ATTENTION | typeof REPORT;
  /** Absent when the message goes on with the payload that it came with. */
  payload?: unknown;
  details?: { reasons?: Reason[] } & Record<string, unknown>;
}

/** The parts of a message that a task may see. */
export interface Request {
  command: string;
  payload?: unknown;
  reset?: boolean;
  /** Tells machines apart, for a node that serves several. */
  topic?: string;
  /** The class of what `learn` is given, if the message says. */
  label?: unknown;
  /** When the record was measured, if the message says. */
  timestamp?: unknown;
  /** When the node got the message, in milliseconds since 1970. */
  receivedAt: number;
}

/** Data to learn from or to score. */
export interface Data {
  source: TableSource;
  /** Whether it is what `learn` has gathered. */
  gathered?: boolean;
  /** Rows that a filter took out of `source`, each with the place that it had. */
  removed?: { index: number; row: Row }[];
}

export interface TrainingContext {
  engine: EngineSource;
  /** Takes the share of the work that is done. */
  progress(this: void, done: number): void;
  /** Where the model will be stored, and its active version there. Absent outside a node. */
  store?: { folder: string; active(): Promise<Model | undefined> };
}

/** A network's file, and what its inputs and outputs stand for. */
export interface OnnxExport {
  bytes: Uint8Array;
  inputs: string[];
  outputs: string[];
}

export interface Model<Settings = unknown> {
  /** Starts a run, and returns the function that answers its records in turn. */
  newRun(settings: Settings): (record: unknown) => Promise<Prediction>;
  evaluate(data: Data, settings: Settings): Promise<Record<string, unknown>>;
  /** Answers a command of this task's own, or gives undefined for one that it does not have. */
  ask?(command: string, payload: unknown, settings: Settings): Promise<Prediction> | undefined;
  /** The model's network, if it has one. */
  toOnnx?(): OnnxExport | undefined;
  dispose(): Promise<void>;
}

export interface ActiveModel<M> {
  model: M;
  version: number;
  report: Report;
  /** Absent for a model without a network. */
  engine?: string;
}

export interface StationPlace {
  nodeId: string;
  /** For what belongs to this node alone. */
  folder: string;
  modelFolder: string;
  now(): number;
  /** Its answers reach no machine, and it must leave the model's folder as it is. */
  isTrial?: boolean;
}

/** One deployed node: what it remembers from message to message, and how it answers. */
export interface Station<M = Model> {
  /** Also answers `recommend`. */
  predict(request: Request, active: ActiveModel<M>): Promise<Output[]>;
  /** Adds a labelled record to the model's training set, and gives what was added. */
  learn(request: Request): object | Promise<object>;
  /** Drops buffered history. */
  reset?(request: Request): void;
  /** A command of this task's own. */
  command?(request: Request): Output[] | Promise<Output[]>;
  /** Takes note of a model that has become active. */
  adopt?(active: ActiveModel<M>): Promise<void>;
  describe?(): Record<string, unknown>;
  /** For the node's status, when the last message got no answer because more are needed. */
  readonly collecting?: string;
  /** When to call `wake`, if the station is waiting for something. */
  wakeAt?(): number | undefined;
  wake?(): Output[];
  close?(): Promise<void>;
}

export interface Trained<State> {
  state: State;
  report: Report;
  /** What the editor draws beside the report. It is stored with the model, and never sent in a message. */
  plots?: object;
}

/** One of the package's jobs. The wrapper, the workers and the store know no more of a task than this. */
export interface Task<Settings = unknown, State = unknown, M extends Model<Settings> = Model<Settings>> {
  readSettings(settings: SettingsReader): Settings;
  train(data: Data, settings: Settings, context: TrainingContext): Promise<Trained<State>>;
  /** What `learn` has added to a model's training set. */
  gathered(modelFolder: string): Data;
  /** What a stored state must have before `load` may see it. */
  stateShape: Pick<Shape<State>, 'flawIn'>;
  load(state: State, report: Report, engine: EngineSource): Promise<M>;
  openStation(settings: Settings, place: StationPlace): Station<M>;
  /** A slow command of this task's own. It runs apart from live answers. */
  job?(command: string, data: Data | undefined, active: ActiveModel<M>, settings: Settings): Promise<Output[]>;
  /** The columns that training would take, by setting, where the task has a way of its own to find them. */
  guessColumns?(table: Table, settings: Settings): Record<string, string | string[] | undefined>;
  /** Whether a new model needs a person's approval to replace one that works. */
  replacementWaits?(settings: Settings): boolean;
}
