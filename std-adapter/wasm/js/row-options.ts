// The options of a call on rows, and their form in C.

import { choice, noOtherOptions, real, whole } from "./arguments.js";
import {
  type LogitArray,
  type ScoreArray,
  type TypedArray,
  expectLength,
  typeName,
} from "./arrays.js";
import { STRUCT_BYTES, engineFor, shared } from "./engine.js";
import { Loan } from "./loan.js";

/** How scores lie in rows, and what to apply to them. A row is the scores of one decision. */
export interface RowOptions {
  /** The scores in a row of a row-major matrix. Give this or `dims`. */
  width?: number;
  /** The dimensions of a row-major array. Its rows are in the order of the other axes. */
  dims?: readonly number[];
  /** Which of `dims` a row lies along: 1 for the classes of an NCHW image. The default, -1, is the last. */
  axis?: number;
  /** Rows start this far apart, in the scores and in an output of as many. The gaps keep their values. */
  stride?: number;
  /** Row `r` of each block of this many sees the first `width - causal + r + 1` scores. */
  causal?: number;
  /** Divides the scores. From 1e-30 to 1e30. */
  temperature?: number;
  /** Is added after the temperature, and repeated: one row for all, or one mask for every head. */
  bias?: LogitArray;
  /** Which half floats the call's `Uint16Array`s hold the bits of. */
  half?: "f16" | "bf16";
}

/** By `LOGITKIT_TYPE_*`. */
const TYPES = [
  "",
  "Float32Array",
  "Float64Array",
  "Float16Array",
  "bf16",
  "Int8Array",
  "Uint8Array",
  "Int16Array",
  "Int32Array",
];
const [F32, F64, F16, BF16] = [1, 2, 3, 4];

/** A `logitkit_rows`: twelve 32-bit fields, then the temperature. */
const STRUCT = new Uint32Array(14);
const TEMPERATURE = new Float64Array(STRUCT.buffer, 48);

const NONE = new Uint32Array();

/** Half floats cross as their bits, since not every engine has a `Float16Array`. */
function stored(array: LogitArray | ScoreArray): TypedArray {
  return typeName(array) === "Float16Array"
    ? new Uint16Array(array.buffer, array.byteOffset, array.length)
    : (array as TypedArray);
}

function known(options: RowOptions): RowOptions {
  const { width, dims, axis, stride, causal, temperature, bias, half, ...rest } = options;
  noOtherOptions(rest);
  return { width, dims, axis, stride, causal, temperature, bias, half };
}

/** @internal Scores, and their checked options. */
export class Described {
  readonly #scores: TypedArray;
  readonly #half: number;
  readonly #type: number;
  readonly #width: number;
  readonly #dims: Uint32Array;
  readonly #axis: number;
  readonly #stride: number;
  readonly #causal: number;
  readonly #temperature: number;
  readonly #bias: TypedArray;
  readonly #biasType: number;

  /** `lastType` is the last of `TYPES` that the call takes. */
  private constructor(
    scores: LogitArray | ScoreArray,
    lastType: number,
    rows: number | RowOptions,
    positional?: number,
  ) {
    const options = typeof rows === "object" && rows !== null ? known(rows) : { width: rows };
    const { width, dims, axis, stride, causal, temperature, bias, half } = options;
    if (dims === undefined ? axis !== undefined : width !== undefined) {
      throw new TypeError("give a width, or else dims and an axis");
    }
    if (temperature !== undefined && positional !== undefined) {
      throw new TypeError("the temperature is given twice");
    }
    this.#half = half === undefined ? 0 : F16 + choice(half, "half", ["f16", "bf16"]);
    this.#type = this.#typeOf(scores, "scores", lastType);
    this.#scores = stored(scores);
    this.#width = dims ? 0 : whole(width as number, "width", 1);
    this.#dims = dims ? Uint32Array.from(dims, (dim) => whole(dim, "a dimension")) : NONE;
    const along = axis === undefined ? -1 : real(axis, "axis");
    this.#axis = dims
      ? whole(along < 0 ? along + dims.length : along, "the axis from the start")
      : 0;
    this.#stride = stride === undefined ? 0 : whole(stride, "stride", 1);
    this.#causal = causal === undefined ? 0 : whole(causal, "causal", 1);
    this.#temperature =
      temperature === undefined
        ? positional === undefined
          ? 1
          : positional
        : real(temperature, "temperature");
    this.#biasType = bias === undefined ? 0 : this.#typeOf(bias, "bias", BF16);
    this.#bias = bias === undefined ? NONE : stored(bias);
  }

  static logits(scores: LogitArray, rows: number | RowOptions, temperature?: number): Described {
    return new Described(scores, BF16, rows, temperature);
  }

  static scores(scores: LogitArray | ScoreArray, rows: number | RowOptions): Described {
    return new Described(scores, TYPES.length - 1, rows);
  }

  /** An array for `each` indices a row. */
  indices(each = 1): Uint32Array {
    return new Uint32Array(this.#count() * each);
  }

  /** An array for a sum or a loss a row. */
  sums(): Float32Array | Float64Array {
    return new (this.#type === F64 ? Float64Array : Float32Array)(this.#count());
  }

  /** Calls `f(rows, scores, len, out)`, where `out` has a result for each score. */
  transform(name: string, out: LogitArray): void {
    const [type, results, scores] = [this.#resultType(out, "out"), stored(out), this.#scores];
    const inPlace = results.buffer === scores.buffer && results.byteOffset === scores.byteOffset;
    // A copy of the scores can be overwritten, unless its gaps would replace those of `out`.
    const reuses = type === this.#type && (this.#stride ? inPlace : engineFor(scores) === shared);
    const loan = new Loan([scores, this.#dims, this.#bias, reuses ? NONE : results]);
    const from = loan.input(scores);
    const to = reuses ? loan.output(results, from) : this.#sparse(loan, results);
    loan.call(name, [this.#struct(loan, type), from, scores.length, to]);
  }

  /** Calls `f(rows, scores, len, [k | labels, labels_len,] out, out_len [, gradient])`. */
  reduce<T extends TypedArray>(
    name: string,
    out: T,
    given?: number | Uint32Array,
    gradient?: LogitArray,
  ): T {
    const type = gradient === undefined ? 0 : this.#resultType(gradient, "gradient");
    const [labels, slopes] = [
      typeof given === "object" ? given : NONE,
      gradient ? stored(gradient) : NONE,
    ];
    const loan = new Loan([this.#scores, this.#dims, this.#bias, labels, out, slopes]);
    const args = [this.#struct(loan, type), loan.input(this.#scores), this.#scores.length];
    if (typeof given === "number") args.push(given);
    if (typeof given === "object") args.push(loan.input(labels), labels.length);
    args.push(loan.output(out), out.length);
    if (gradient) args.push(this.#sparse(loan, slopes));
    loan.call(name, args);
    return out;
  }

  #count(): number {
    // Asking C would double the cost of a short call.
    if (this.#width && !this.#stride) return Math.floor(this.#scores.length / this.#width);
    const loan = new Loan([this.#dims]);
    const rows = this.#struct(loan, 0, false);
    loan.call("logitkit_rows_count", [rows, this.#scores.length, loan.engine.result]);
    return loan.engine.field();
  }

  /** The address of an output whose gaps must survive the copy back. */
  #sparse(loan: Loan, out: TypedArray): number {
    return loan.output(out, this.#stride ? loan.input(out) : undefined);
  }

  #struct(loan: Loan, outType: number, biased = this.#biasType !== 0): number {
    const [dims, bias] = [this.#dims, this.#bias];
    STRUCT[0] = STRUCT.byteLength;
    STRUCT[1] = this.#type;
    STRUCT[2] = outType;
    STRUCT[3] = this.#biasType;
    STRUCT[4] = this.#width;
    STRUCT[5] = this.#width ? 0 : loan.input(dims);
    STRUCT[6] = dims.length;
    STRUCT[7] = this.#axis;
    STRUCT[8] = this.#stride;
    STRUCT[9] = this.#causal;
    STRUCT[10] = biased ? loan.input(bias) : 0;
    STRUCT[11] = biased ? bias.length : 0;
    TEMPERATURE[0] = this.#temperature;
    return loan.engine.write(STRUCT, loan.engine.result + STRUCT_BYTES);
  }

  #typeOf(array: LogitArray | ScoreArray, name: string, last: number): number {
    const found = typeName(array);
    const type = found === "Uint16Array" ? this.#half : TYPES.indexOf(found);
    if (type >= F32 && type <= last) return type;
    const names = TYPES.slice(F32, last + 1).filter((other) => other !== TYPES[BF16]);
    throw new TypeError(
      `${name} must be a ${names.join(", ")}, or a Uint16Array with the option half`,
    );
  }

  #resultType(out: LogitArray, name: string): number {
    const type = this.#typeOf(out, name, BF16);
    if (type !== this.#type && !(type === F32 && this.#type >= F16)) {
      throw new TypeError(
        `${name} must have the scores' type or, for half floats, be a Float32Array`,
      );
    }
    expectLength(out, this.#scores, name);
    return type;
  }
}
