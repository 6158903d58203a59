import { whole, word } from "./arguments.js";
import { expectType } from "./arrays.js";
import { type Engine, STRUCT_BYTES, engineFor, shared } from "./engine.js";
import type { Rng } from "./rng.js";
import { type SamplingOptions, Step, type StepContext } from "./step.js";

/** One step's logits: a `Uint16Array` with the option `half`. */
export type Logits = Float32Array | Uint16Array;

/** A token, with log-probabilities after the edits and before the temperature and the filters. */
export interface Draw {
  token: number;
  logProbability: number;
  /** The likeliest tokens, best first. None is masked, so they may be fewer than were asked for. */
  topTokens: Uint32Array;
  topLogProbabilities: Float32Array;
}

/** The tokens that a draw can give, best first. */
export interface Shortlist {
  tokens: Uint32Array;
  probabilities: Float32Array;
}

const FLOAT = new Float32Array();

/**
 * Draws a token from logits, which it leaves unchanged. It holds nothing but its options.
 *
 * @example new LogitSampler({ temperature: 0.8, topK: 40 }).sample(logits, new Rng())
 */
export class LogitSampler {
  readonly #step: Step;

  constructor(options: SamplingOptions = {}) {
    this.#step = new Step(options);
    const [bytes, write] = this.#step.layOut({});
    const step = shared.reserve(bytes);
    write(shared.words, step);
    shared.check(shared.c.logitkit_step_check(step, 2 ** 32 - 1));
  }

  /** Draws a token. Throws if a logit is NaN, or all are -Infinity. */
  sample(logits: Logits, rng: Rng, context: StepContext = {}): number {
    return this.pick(logits, rng.nextWord(), context);
  }

  /** The token that 64 random bits draw, for a generator of your own. */
  pick(logits: Logits, bits: bigint, context: StepContext = {}): number {
    const checked = word(bits, "bits");
    const [engine, survivors] = this.#find(logits, context, 0);
    engine.check(engine.c.logitkit_survivors_pick(survivors, checked, engine.result));
    return engine.field();
  }

  /** Draws a token, with its log-probability and those of the `topN` likeliest. */
  draw(logits: Logits, rng: Rng, topN = 0, context: StepContext = {}): Draw {
    const [bits, room] = [rng.nextWord(), Math.min(whole(topN, "topN"), logits.length)];
    const [engine, survivors, tokens] = this.#find(logits, context, 8 * room);
    const [draw, numbers] = [engine.c.logitkit_survivors_draw, tokens + 4 * room];
    engine.check(draw(survivors, bits, tokens, numbers, room, engine.result));
    return {
      token: engine.field(0),
      logProbability: engine.element(FLOAT, engine.result + 4),
      topTokens: engine.read(tokens, new Uint32Array(engine.field(2))),
      topLogProbabilities: engine.read(numbers, new Float32Array(engine.field(2))),
    };
  }

  /** The survivors of the filters, and their probabilities. */
  shortlist(logits: Logits, context: StepContext = {}): Shortlist {
    const [engine, survivors, tokens] = this.#find(logits, context, 8 * logits.length);
    const [list, numbers] = [engine.c.logitkit_survivors_list, tokens + 4 * logits.length];
    engine.check(list(survivors, tokens, numbers, logits.length, engine.result));
    return {
      tokens: engine.read(tokens, new Uint32Array(engine.field())),
      probabilities: engine.read(numbers, new Float32Array(engine.field())),
    };
  }

  /** The distribution that draws follow: 0 where a logit is filtered out. */
  probabilities(logits: Logits, context: StepContext = {}): Float32Array {
    const [engine, survivors, to] = this.#find(logits, context, 4 * logits.length);
    engine.check(engine.c.logitkit_survivors_probabilities(survivors, to, logits.length));
    return engine.read(to, new Float32Array(logits.length));
  }

  /** Finds the survivors in the engine's scratch, and leaves `outBytes` of it for results. */
  #find(
    logits: Logits,
    context: StepContext,
    outBytes: number,
  ): [Engine, survivors: number, out: number] {
    const { logitType } = this.#step;
    expectType(logits, logitType === "f32" ? "Float32Array" : "Uint16Array", "logits");
    const name = `logitkit_survivors_find_${logitType}`;
    const [stepBytes, writeStep] = this.#step.layOut(context);
    const floats = shared.c.logitkit_step_scratch_len(logits.length) >>> 0;
    const bytes = 2 * STRUCT_BYTES + stepBytes + outBytes + 4 * floats;
    const engine = engineFor(logits, bytes);
    const from = engine.lend(logits, bytes);
    const survivors = engine.scratch;
    const step = survivors + 2 * STRUCT_BYTES;
    const out = step + stepBytes;
    writeStep(engine.words, step);
    engine.check(engine.c[name](step, from, logits.length, out + outBytes, floats, survivors));
    return [engine, survivors, out];
  }
}
