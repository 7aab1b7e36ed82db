// Checks that stored data has every part of its type. The compiler keeps each shape in step with that type.
import { isRecord } from '../values';

/** `flawIn` gives the path to the first part that is missing or of another kind. It is empty for the value itself. */
export interface Shape<in out Value> {
  flawIn(value: unknown): string[] | undefined;
  /** Never set. It ties the shape to its type. */
  type?: Value;
}

export const satisfying = <Value>(test: (value: unknown) => boolean): Shape<Value> => ({
  flawIn: (value) => (test(value) ? undefined : []),
});

/** JSON writes NaN and Infinity as null. */
export const number = satisfying<number>((value) => typeof value === 'number' || value === null);
export const text = satisfying<string>((value) => typeof value === 'string');
export const flag = satisfying<boolean>((value) => typeof value === 'boolean');
export const doubles = satisfying<Float64Array>((value) => value instanceof Float64Array);
export const floats = satisfying<Float32Array>((value) => value instanceof Float32Array);
export const integers = satisfying<Int32Array>((value) => value instanceof Int32Array);
export const bytes = satisfying<Uint8Array>((value) => value instanceof Uint8Array);

export const oneOf = <Value>(...choices: NoInfer<Value>[]): Shape<Value> =>
  satisfying((value) => choices.includes(value as Value));

export const optional = <Value>(shape: Shape<Value>): Shape<Value | undefined> => ({
  flawIn: (value) => (value === undefined ? undefined : shape.flawIn(value)),
});

export const either = <Value>(...shapes: Pick<Shape<Value>, 'flawIn'>[]): Shape<Value> =>
  satisfying((value) => shapes.some((shape) => !shape.flawIn(value)));

export const list = <Item>(item: Shape<Item>, least = 0): Shape<Item[]> => ({
  flawIn(value) {
    if (!Array.isArray(value) || value.length < least) return [];
    for (const [i, each] of value.entries()) {
      const flaw = item.flawIn(each);
      if (flaw) return [String(i), ...flaw];
    }
    return undefined;
  },
});

export const pair = <First, Second>(first: Shape<First>, second: Shape<Second>): Shape<[First, Second]> =>
  satisfying((value) => Array.isArray(value) && !first.flawIn(value[0]) && !second.flawIn(value[1]));

/** `agrees` tests what the parts must have in common, once each is known to be there. */
export function object<Value>(
  parts: NoInfer<{ [Name in keyof Required<Value>]: Shape<Value[Name]> }>,
  agrees: (value: NoInfer<Value>) => boolean = () => true,
): Shape<Value> {
  const entries = Object.entries<Pick<Shape<unknown>, 'flawIn'>>(parts);
  return {
    flawIn(value) {
      if (!isRecord(value)) return [];
      for (const [name, part] of entries) {
        const flaw = part.flawIn(value[name]);
        if (flaw) return [name, ...flaw];
      }
      return agrees(value as Value) ? undefined : [];
    },
  };
}

export const numbers = list(number);
export const texts = list(text);
