import { noOtherOptions, real, whole, word } from "./arguments.js";
import { expectType } from "./arrays.js";
import { type Engine, STRUCT_BYTES, engineFor, shared } from "./engine.js";
import type { Rng } from "./rng.js";

/** How logits are reshaped before a draw. The steps apply in this order. */
export interface SamplingOptions {
  /** Divides the logits. 1, the default, changes nothing, and 0 draws the best every time. */
  temperature?: number;
  /** Keeps this many of the best. 0, the default, keeps all. */
  topK?: number;
  /** Keeps the fewest of the best that have this share of what is left. 1, the default, keeps all. */
  topP?: number;
  /** Keeps those at least this times as likely as the best. 0, the default, keeps all. */
  minP?: number;
}

/**
 * Draws an index from logits, which it leaves unchanged. It holds nothing but its options.
 *
 * @example new LogitSampler({ temperature: 0.8, topK: 40 }).sample(logits, new Rng())
 */
export class LogitSampler {
  readonly #options: Required<SamplingOptions>;

  constructor({ temperature = 1, topK = 0, topP = 1, minP = 0, ...rest }: SamplingOptions = {}) {
    noOtherOptions(rest);
    this.#options = {
      temperature: real(temperature, "temperature"),
      topK: whole(topK, "topK"),
      topP: real(topP, "topP"),
      minP: real(minP, "minP"),
    };
    this.#setUp(shared, 0, 0);
  }

  /** Draws an index. Throws if a logit is NaN, or all are -Infinity. */
  sample(logits: Float32Array, rng: Rng): number {
    return this.#pick(logits, rng.nextWord());
  }

  /** The index that 64 random bits draw, for a generator of your own. */
  pick(logits: Float32Array, bits: bigint): number {
    return this.#pick(logits, word(bits, "bits"));
  }

  /** The distribution that draws follow: 0 where a logit is filtered out. */
  probabilities(logits: Float32Array): Float32Array {
    const [engine, sampler, from] = this.#prepare(logits, logits.byteLength);
    const to = engine.scratch;
    engine.check(engine.c.logitkit_logits_probabilities(sampler, from, logits.length, to));
    return engine.read(to, new Float32Array(logits.length));
  }

  #pick(logits: Float32Array, bits: bigint): number {
    const [engine, sampler, from] = this.#prepare(logits, 0);
    engine.check(engine.c.logitkit_logits_pick(sampler, from, logits.length, bits, engine.result));
    return engine.field();
  }

  /** Sets up a C sampler beside the logits. The first `outBytes` of the scratch stay free. */
  #prepare(logits: Float32Array, outBytes: number): [Engine, sampler: number, from: number] {
    expectType(logits, "Float32Array", "logits");
    const engine = engineFor(logits);
    const floats = engine.c.logitkit_logits_scratch_len(logits.length) >>> 0;
    const from = engine.lend(logits, outBytes + 4 * floats);
    return [engine, this.#setUp(engine, engine.scratch + outBytes, floats), from];
  }

  #setUp(engine: Engine, scratch: number, floats: number): number {
    const { temperature, topK, topP, minP } = this.#options;
    const sampler = engine.result + STRUCT_BYTES;
    const init = engine.c.logitkit_logits_init;
    engine.check(init(temperature, topK, topP, minP, scratch, floats, sampler));
    return sampler;
  }
}
