// Draws in proportion to fixed weights.

import { flag, noOtherOptions, word } from "./arguments.js";
import { type FloatArray, type TypedArray, WEIGHTS, expectType, family } from "./arrays.js";
import { STRUCT_BYTES, shared } from "./engine.js";
import { Owner } from "./owner.js";
import { type Rng, generator } from "./rng.js";

/** Finite and not negative, with one at least above 0. They need not add up to 1. */
export type Weights = FloatArray | Uint32Array | BigUint64Array | readonly number[];

const ALIAS_BUILD = family("alias_build", WEIGHTS);
const DISTINCT_BUILD = family("distinct_build", WEIGHTS);

/** A C table and, after it in the same block, its storage of 8-byte elements. */
abstract class Table extends Owner {
  #length = 0;
  #capacity = 0;

  /** The number of items. */
  get length(): number {
    return this.#length;
  }

  /** @internal */
  protected build(name: string, weights: TypedArray, needed: number): void {
    const from = shared.lend(weights);
    const build = (table: number) =>
      shared.c[name](from, weights.length, table + STRUCT_BYTES, needed, table);
    if (needed > 0 && needed <= this.#capacity) {
      shared.check(build(this.address));
    } else {
      this.ownBlock(STRUCT_BYTES + 8 * needed, build);
      this.#capacity = needed;
    }
    this.#length = weights.length;
  }

  /** @internal */
  protected draw(name: string, rng: Rng, draws: Uint32Array): Uint32Array {
    expectType(draws, "Uint32Array", "draws");
    const to = shared.reserve(draws.byteLength);
    shared.check(shared.c[name](this.address, generator(rng).address, to, draws.length));
    return shared.read(to, draws);
  }
}

/**
 * Draws indices in proportion to fixed weights, in constant time.
 *
 * A weight of 0 is never drawn, and a seed gives the same draws as in Rust and C.
 *
 * @example new AliasSampler([1, 0, 3]).fill(new Rng(42), new Uint32Array(10))
 */
export class AliasSampler extends Table {
  /** With `logits`, the values are a `Float32Array` whose softmax gives the weights. */
  constructor(values: Weights, options?: { logits?: boolean }) {
    super();
    this.rebuild(values, options);
  }

  /** Changes the weights. If it throws, the old ones stay. */
  rebuild(values: Weights, { logits = false, ...rest }: { logits?: boolean } = {}): void {
    noOtherOptions(rest);
    const array = typed(values);
    if (flag(logits, "logits")) expectType(array, "Float32Array", "logits");
    const name = logits ? "logitkit_alias_build_from_logits" : ALIAS_BUILD(array);
    this.build(name, array, array.length);
  }

  /** Draws an index. */
  sample(rng: Rng): number {
    shared.check(
      shared.c.logitkit_alias_sample(this.address, generator(rng).address, shared.result),
    );
    return shared.field();
  }

  /** Fills `draws` with what repeated calls of `sample` would give, but faster, and returns it. */
  fill(rng: Rng, draws: Uint32Array): Uint32Array {
    return this.draw("logitkit_alias_fill", rng, draws);
  }

  /** The index that 64 random bits draw, for a generator of your own. */
  pick(bits: bigint): number {
    shared.check(shared.c.logitkit_alias_pick(this.address, word(bits, "bits"), shared.result));
    return shared.field();
  }

  /** The probability of each item. */
  probabilities(): Float64Array {
    const out = new Float64Array(this.length);
    const to = shared.reserve(out.byteLength);
    shared.check(shared.c.logitkit_alias_probabilities(this.address, to, out.length));
    return shared.read(to, out);
  }
}

/** Draws distinct indices in proportion to fixed weights: sampling without replacement. */
export class DistinctSampler extends Table {
  constructor(weights: Weights) {
    super();
    this.rebuild(weights);
  }

  /** Changes the weights. If it throws, the old ones stay. */
  rebuild(weights: Weights): void {
    const array = typed(weights);
    this.build(DISTINCT_BUILD(array), array, shared.c.logitkit_distinct_storage_len(array.length));
  }

  /** Fills `draws` with distinct indices, in the order drawn. The next call starts afresh. */
  fill(rng: Rng, draws: Uint32Array): Uint32Array {
    return this.draw("logitkit_distinct_fill", rng, draws);
  }
}

/** @internal */
export function typed(weights: Weights): TypedArray {
  if (!Array.isArray(weights)) return weights as TypedArray;
  const index = weights.findIndex((weight) => typeof weight !== "number");
  if (index >= 0) throw new TypeError(`the weight at index ${index} is not a number`);
  return new Float64Array(weights);
}
