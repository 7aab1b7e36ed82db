import { util, type DataType, type TypedArray } from '@tensorflow/tfjs-core';
import { onnx } from 'onnx-proto';

const { FLOAT, INT32, INT64, BOOL } = onnx.TensorProto.DataType;
const { AttributeType } = onnx.AttributeProto;
const OPSET = 17;
const IR_VERSION = 8;

/** A number is written as an integer unless it is wrapped as `{float}`. */
export type Attributes = Record<string, string | number | number[] | { float: number }>;

export function onnxType(dtype: DataType): number {
  if (dtype === 'float32') return FLOAT;
  if (dtype === 'int32') return INT32;
  if (dtype === 'bool') return BOOL;
  throw new Error(`Tensors of type ${dtype} cannot be traced`);
}

function attribute([name, value]: [string, Attributes[string]]): onnx.IAttributeProto {
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: value };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function floatValue(name: string, shape: number[]): onnx.IValueInfoProto {
  return { name, type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } } };
}

/** The nodes that the outputs depend on, and the names of all the values that they use. */
export function nodesNeededFor(outputs: onnx.IValueInfoProto[], all: onnx.INodeProto[]) {
  const needed = new Set(outputs.map(({ name }) => name));
  const nodes = all.toReversed().filter(({ input, output }) => {
    if (!output?.some((name) => needed.has(name))) return false;
    for (const name of input ?? []) needed.add(name);
    return true;
  });
  return { nodes: nodes.toReversed(), needed };
}

/** Collects ONNX nodes. Values are referred to by the names that its methods return. */
export class OnnxGraph {
  private readonly nodes: onnx.INodeProto[] = [];
  private readonly initializers: onnx.ITensorProto[] = [];
  private readonly inputs: onnx.IValueInfoProto[] = [];
  private readonly outputs: onnx.IValueInfoProto[] = [];
  private named = 0;

  input(name: string, shape: number[]): string {
    this.inputs.push(floatValue(name, shape));
    return name;
  }

  output(name: string, shape: number[], value: string): void {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] });
    this.outputs.push(floatValue(name, shape));
  }

  constant(values: TypedArray, shape: number[], dtype: DataType): string {
    return this.initializer(values, shape, onnxType(dtype));
  }

  scalar(value: number, dtype: DataType = 'float32'): string {
    return this.constant(util.toTypedArray([value], dtype), [], dtype);
  }

  /** Shapes, axes and positions, which ONNX takes as int64 tensors. */
  integers(values: number[]): string {
    return this.initializer(BigInt64Array.from(values, BigInt), [values.length], INT64);
  }

  op(opType: string, inputs: string[], attributes: Attributes = {}): string {
    return this.opWithOutputs(1, opType, inputs, attributes)[0];
  }

  opWithOutputs(count: number, opType: string, input: string[], attributes: Attributes = {}): string[] {
    const output = Array.from({ length: count }, () => this.newName());
    this.nodes.push({ opType, input, output, attribute: Object.entries(attributes).map(attribute) });
    return output;
  }

  reshape(value: string, shape: number[]): string {
    return this.op('Reshape', [value, this.integers(shape)]);
  }

  transpose(value: string, perm: number[]): string {
    return this.op('Transpose', [value], { perm });
  }

  /** The model file, without what no output needs, such as the gradient of the training data. */
  encode(): Uint8Array {
    const { nodes, needed } = nodesNeededFor(this.outputs, this.nodes);
    const graph = {
      name: 'traced',
      node: nodes,
      initializer: this.initializers.filter(({ name }) => needed.has(name)),
      input: this.inputs,
      output: this.outputs,
    };
    return onnx.ModelProto.encode({ irVersion: IR_VERSION, opsetImport: [{ version: OPSET }], graph }).finish();
  }

  private initializer(values: ArrayBufferView, dims: number[], dataType: number): string {
    const name = this.newName();
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.initializers.push({ name, dims, dataType, rawData });
    return name;
  }

  private newName(): string {
    return `v${this.named++}`;
  }
}
