import type { Tensor } from '@tensorflow/tfjs-core';

export const ENGINE_CHOICES = ['auto', 'onnxruntime-node', 'onnxruntime-web', 'tfjs-node'] as const;
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

export interface TensorData {
  shape: number[];
  values: Float32Array;
}

/** A function of float tensors whose shapes never change. It may not read a tensor's values. */
export interface Computation {
  /** The shape of each tensor that `run` is given. */
  inputs: number[][];
  /** Fixed for the program's life, such as trained weights. */
  constants?: TensorData[];
  /** Carried from each run into the next, such as weights in training. */
  state?: TensorData[];
  /** Its operations are so short that waking a second thread would cost more than it saves. */
  tiny?: boolean;
  compute(tensors: { inputs: Tensor[]; constants: Tensor[]; state: Tensor[] }): { outputs: Tensor[]; state?: Tensor[] };
}

export interface Program {
  run(inputs: Float32Array[]): Promise<Float32Array[]>;
  readState(): Float32Array[];
  writeState(state: TensorData[]): void;
  dispose(): Promise<void>;
}

/** A network from an ONNX file, with one float input and float outputs. */
export interface OnnxNetwork {
  run(input: TensorData): Promise<TensorData[]>;
  dispose(): Promise<void>;
}

export interface Engine {
  readonly name: string;
  compile(computation: Computation): Promise<Program>;
  open(onnx: Uint8Array): Promise<OnnxNetwork>;
}

/** An engine loads only when a network needs it. */
export type EngineSource = () => Engine;
