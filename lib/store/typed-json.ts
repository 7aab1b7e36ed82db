// JSON in which typed arrays stand as base64, so that weights stay exact and small.

const ARRAY_TYPES = { Float32Array, Float64Array, Int32Array, Uint8Array };
type ArrayName = keyof typeof ARRAY_TYPES;

export function toJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const base64 = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
    return { $array: value.constructor.name, base64 };
  });
}

const isPackedArray = (value: unknown): value is { $array: ArrayName; base64: string } =>
  typeof value === 'object' && value !== null && '$array' in value && Object.hasOwn(ARRAY_TYPES, String(value.$array));

export function fromJson(text: string): unknown {
  return JSON.parse(text, (_, value: unknown) =>
    isPackedArray(value)
      ? new ARRAY_TYPES[value.$array](new Uint8Array(Buffer.from(value.base64, 'base64')).buffer)
      : value,
  );
}
