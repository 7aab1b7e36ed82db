// Someone else's ONNX network for pictures, cut off at chosen inner layers.
import { onnx } from 'onnx-proto';
import { nodesNeededFor } from './onnx-graph';

const { FLOAT } = onnx.TensorProto.DataType;
const INPUT = 'machining/picture';

export interface PictureInput {
  channelsLast: boolean;
  channels: number;
  /** Absent where the network takes any size. */
  height?: number;
  width?: number;
}

const cast = (from: string, to: string, type: number): onnx.INodeProto => ({
  opType: 'Cast',
  input: [from],
  output: [to],
  attribute: [{ name: 'to', type: onnx.AttributeProto.AttributeType.INT, i: type }],
});

const floats = (name: string): onnx.IValueInfoProto => ({ name, type: { tensorType: { elemType: FLOAT } } });
const dimensionsOf = (value: onnx.IValueInfoProto) =>
  (value.type?.tensorType?.shape?.dim ?? []).map(({ dimValue }) =>
    Number(dimValue) > 0 ? Number(dimValue) : undefined,
  );

export class PictureNetwork {
  private readonly model: onnx.ModelProto;
  private readonly nodes: onnx.INodeProto[];
  private readonly weights: onnx.ITensorProto[];
  private readonly picture: { name: string; type: number };
  readonly input: PictureInput;
  /** How many classes it tells apart, if it is a classifier. */
  readonly classes: number | undefined;

  constructor(bytes: Uint8Array) {
    this.model = onnx.ModelProto.decode(bytes);
    const { graph } = this.model;
    this.nodes = graph?.node ?? [];
    this.weights = graph?.initializer ?? [];
    if (this.weights.some(({ externalData }) => externalData?.length)) {
      throw new Error('its weights are in another file; export it as a single file');
    }
    // Older files list their weights among the inputs.
    const inputs = (graph?.input ?? []).filter(({ name }) => !this.weights.some((weight) => weight.name === name));
    const shape = inputs.length === 1 ? dimensionsOf(inputs[0]) : [];
    if (shape.length !== 4) throw new Error('it must have one input, a picture with four dimensions');
    this.picture = { name: inputs[0].name ?? '', type: inputs[0].type?.tensorType?.elemType ?? FLOAT };
    const channelsLast = shape[3] === 3 || shape[3] === 1;
    const [channels = 3, height, width] = channelsLast ? [shape[3], shape[1], shape[2]] : shape.slice(1);
    this.input = { channelsLast, channels, height, width };
    const [, classes, ...rest] = dimensionsOf(graph?.output?.[0] ?? {});
    this.classes = rest.every((size) => size === 1) ? classes : undefined;
  }

  /** The values that are computed from the picture, in order. */
  get layers(): string[] {
    const reached = new Set([this.picture.name]);
    return this.nodes.flatMap(({ input, output, opType }) => {
      if (!input?.some((name) => reached.has(name))) return [];
      for (const name of output ?? []) reached.add(name);
      // These only move or repack the values of the layer before them.
      return ['Pad', 'Transpose', 'QuantizeLinear'].includes(opType ?? '') ? [] : (output?.slice(0, 1) ?? []);
    });
  }

  /** A file that takes floats, gives these layers as floats, and has nothing that they do not need. */
  cutAt(layers: string[]): Uint8Array {
    const output = layers.map((_, i) => floats(`machining/layer${i}`));
    const { nodes, needed } = nodesNeededFor(output, [
      cast(INPUT, this.picture.name, this.picture.type),
      ...this.nodes,
      ...layers.map((layer, i) => cast(layer, `machining/layer${i}`, FLOAT)),
    ]);
    const initializer = this.weights.filter(({ name }) => needed.has(name));
    const graph = { name: 'backbone', node: nodes, initializer, input: [floats(INPUT)], output };
    const { irVersion, opsetImport, functions } = this.model;
    // From version 4 on, weights need not be inputs.
    const model = { irVersion: Math.max(4, Number(irVersion)), opsetImport, functions, graph };
    return new Uint8Array(onnx.ModelProto.encode(model).finish());
  }
}
