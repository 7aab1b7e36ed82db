// What passes between Node-RED's process and the workers.
import type { EngineChoice } from '../engine/engine';
import { MachiningError } from '../errors';
import type { Offer } from '../models/shared-model';
import type { Config } from '../settings';
import type { Data, Output } from '../tasks/task';

/** Where models are kept and how networks run. */
export interface Runtime {
  folder: string;
  engine: EngineChoice;
  threads: number;
  /** A worker that takes longer over one answer is replaced. */
  timeoutMs: number;
}

/** All that a worker needs to stand in for a deployed node. */
export interface NodeSpec extends Runtime {
  id: string;
  task: string;
  model: string;
  config: Config;
  /** Pictures, signals and searches are slow, so each has a process of its own and never holds up an offset. */
  takes: 'records' | 'pictures' | 'signals' | 'searches';
  /** It stands for a node's form, which manages versions and answers no records. */
  isForm?: boolean;
}

export interface Reply {
  outputs: Output[];
  /** When the node wants the command `wake`, in milliseconds since 1970. */
  wakeAt?: number;
  modelChanged?: boolean;
  collecting?: string;
}

/** A node's active version, if it has one, and the engine that runs it, if it needs one. */
export interface Readiness {
  version?: number;
  engine?: string;
}

/** Slow work, which runs in a process of its own. */
export interface Job {
  command: string;
  data?: Data;
  /** The model to import, or its file. */
  payload?: string | Uint8Array;
  filename?: string;
}

const MOST_MODEL_MEGABYTES = 400;

export function checkModelSize(bytes: number): void {
  if (bytes > MOST_MODEL_MEGABYTES * 1e6)
    throw new MachiningError('too-large', `A model may have ${MOST_MODEL_MEGABYTES} MB.`);
}

/** `train` and `import` store a version, and leave it to the answering process to make it active. */
export type JobResult = { outputs: Output[]; onnx?: Uint8Array } | Offer;

/** The answer of a worker that has replaced the one in which the node was open. */
export const NOT_OPEN = 'not-open';
