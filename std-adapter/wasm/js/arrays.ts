// The typed arrays that cross the boundary, and the C function that takes each.

/** Scores that every kernel takes. */
export type FloatArray = Float32Array | Float64Array;

/** A `Float16Array`, spelt out for compilers that do not know it. */
interface Float16Like extends ArrayBufferView {
  readonly [Symbol.toStringTag]: "Float16Array";
  readonly length: number;
}

/** Half floats: a `Float16Array`, or their bits in a `Uint16Array` with the option `half`. */
export type HalfArray = Float16Like | Uint16Array;

/** Scores that the kernels on rows turn into probabilities. */
export type LogitArray = FloatArray | HalfArray;

/** Scores that argmax, argmin and top-k take. */
export type ScoreArray = FloatArray | Int8Array | Uint8Array | Int16Array | Int32Array;

export type TypedArray = ScoreArray | Uint16Array | Uint32Array | BigUint64Array;

export interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): T;
}

/** By the suffix of a C function's name. */
export const TYPES = {
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  i32: Int32Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u64: BigUint64Array,
};

type Suffix = keyof typeof TYPES;

export const FLOATS: Suffix[] = ["f32", "f64"];
export const SCORES: Suffix[] = [...FLOATS, "i8", "u8", "i16", "i32"];
export const WEIGHTS: Suffix[] = [...FLOATS, "u32", "u64"];

/** The name of an array's type. Unlike `instanceof`, it holds for arrays from other realms. */
export function typeName(array: TypedArray | HalfArray): string {
  return array?.[Symbol.toStringTag];
}

/** Refuses an array of another type, whose bytes would be misread. */
export function expectType(array: TypedArray, type: string, name: string): void {
  if (typeName(array) !== type) throw new TypeError(`${name} must be a ${type}`);
}

/** Refuses an array that has not one element for each of the `scores`. */
export function expectLength(array: { length: number }, scores: TypedArray, name: string): void {
  if (array.length !== scores.length) {
    throw new RangeError(
      `${name} has ${array.length} elements, but the result has ${scores.length}`,
    );
  }
}

/** Refuses an array of another type or length than the `scores`. */
export function expectLike(array: TypedArray, scores: TypedArray, name: string): void {
  expectType(array, typeName(scores), name);
  expectLength(array, scores, name);
}

/** Names the C function for an array's type. */
export type Family = (array: TypedArray) => string;

/** The functions `logitkit_{stem}_{suffix}`. */
export function family(stem: string, suffixes: Suffix[]): Family {
  const names = new Map(suffixes.map((type) => [TYPES[type].name, `logitkit_${stem}_${type}`]));
  return (array) => {
    const name = names.get(typeName(array));
    if (!name) throw new TypeError(`${stem} takes ${[...names.keys()].join(" or ")}`);
    return name;
  };
}
