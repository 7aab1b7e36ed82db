import * as tf from '@tensorflow/tfjs-core';
import { OnnxGraph } from './onnx-graph';

/** A value in the graph, with the shape that it has there. */
interface Recorded {
  name: string;
  shape: number[];
}

/** A TensorFlow.js backend that computes nothing: its kernels add nodes to an ONNX graph. */
export class Recorder extends tf.KernelBackend {
  graph = new OnnxGraph();
  private recorded = new WeakMap<object, Recorded>();
  private readonly constants = new WeakMap<object, tf.backend_util.BackendValues>();

  startGraph(): void {
    this.graph = new OnnxGraph();
    this.recorded = new WeakMap();
  }

  /** The tensor that a kernel returns for the graph value `name`. */
  result(name: string, shape: number[], dtype: tf.DataType = 'float32'): tf.TensorInfo {
    const dataId = {};
    this.recorded.set(dataId, { name, shape });
    return { dataId, shape, dtype };
  }

  /** The same value under another shape. Layers reshape back and forth, so nothing is recorded until it is used. */
  view(tensor: tf.TensorInfo, shape: number[]): tf.TensorInfo {
    const { name, shape: recordedShape } = this.lookUp(tensor);
    return { ...this.result(name, recordedShape, tensor.dtype), shape };
  }

  /** The name of a tensor's graph value, in the given shape. */
  value(tensor: tf.TensorInfo, shape = tensor.shape): string {
    const recorded = this.lookUp(tensor);
    return tf.util.arraysEqual(recorded.shape, shape) ? recorded.name : this.graph.reshape(recorded.name, shape);
  }

  private lookUp({ dataId, shape, dtype }: tf.TensorInfo): Recorded {
    let recorded = this.recorded.get(dataId);
    if (!recorded) {
      recorded = { name: this.graph.constant(tf.engine().readSync(dataId) as tf.TypedArray, shape, dtype), shape };
      this.recorded.set(dataId, recorded);
    }
    return recorded;
  }

  override write(values: tf.backend_util.BackendValues): object {
    const dataId = {};
    this.constants.set(dataId, values);
    return dataId;
  }

  override readSync(dataId: object): tf.backend_util.BackendValues {
    const values = this.constants.get(dataId);
    if (!values) throw new Error('A traced function cannot read the values of a tensor');
    return values;
  }

  // The maps are weak, so there is nothing to count or free.
  override disposeData(): boolean {
    return false;
  }
  override incRef(): void {}
  override refCount(): number {
    return 1;
  }
  override numDataIds(): number {
    return 0;
  }
  override memory(): { unreliable: boolean } {
    return { unreliable: true };
  }
  override floatPrecision(): 32 {
    return 32;
  }
}

/** Kernels by their TensorFlow.js name. Each states the inputs and attributes that it takes. */
export type Kernels = Record<
  string,
  (recorder: Recorder, inputs: never, attributes: never) => tf.TensorInfo | tf.TensorInfo[]
>;

/** The inputs of a kernel, by name. */
export type Inputs<Name extends string> = Record<Name, tf.TensorInfo>;
