/** The buffer itself if it is long enough, or else a longer copy with room to spare. */
export function atLeast<Numbers extends Int32Array | Float64Array>(buffer: Numbers, length: number): Numbers {
  if (buffer.length >= length) return buffer;
  const larger = new (buffer.constructor as new (length: number) => Numbers)(Math.max(length, buffer.length * 2));
  larger.set(buffer);
  return larger;
}
