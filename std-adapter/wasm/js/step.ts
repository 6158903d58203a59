// A step's settings, as the `logitkit_step` of logitkit.h.

import { choice, flag, noOtherOptions, real, whole } from "./arguments.js";
import { expectType, typeName } from "./arrays.js";

/** How logits are reshaped: the bias, the penalties, and then the four filters in this order. */
export interface SamplingOptions {
  /** Divides the logits. 1, the default, changes nothing, and 0 draws the best every time. */
  temperature?: number;
  /** Keeps this many of the best. 0, the default, keeps all. */
  topK?: number;
  /** Keeps the fewest of the best that have this share of what is left. 1, the default, keeps all. */
  topP?: number;
  /** Keeps those at least this times as likely as the best. 0, the default, keeps all. */
  minP?: number;
  /** `topK` also keeps all that equal the k-th best, as in transformers and vLLM. */
  keepTies?: boolean;
  /** The temperature comes after the other filters, as in llama.cpp. */
  temperatureLast?: boolean;
  /** `minP` comes before `topK`, as in vLLM. */
  minPFirst?: boolean;
  /** What to add to some tokens' logits. -Infinity bans a token. */
  bias?: ReadonlyMap<number, number> | Readonly<Record<number, number>>;
  /** Divides a seen token's positive logit, and multiplies its negative one. The default is 1. */
  repetitionPenalty?: number;
  /** Is subtracted once from a seen token's logit. */
  presencePenalty?: number;
  /** Is subtracted once for each sighting. */
  frequencyPenalty?: number;
  /** Only so many of the history's last tokens count. By default all do. */
  penaltyWindow?: number;
  /** The logits are the bits of such floats, in a `Uint16Array`. */
  half?: "f16" | "bf16";
}

/** Token ids. */
export type Tokens = Uint32Array | readonly number[];

/** What changes from one step to the next. */
export interface StepContext {
  /** The tokens so far, oldest first, for the penalties. */
  history?: Tokens;
  /** Tokens that count for the repetition penalty alone. */
  prompt?: Tokens;
  /** Bit `i % 32` of word `i >> 5` is set if token `i` is allowed. */
  allowed?: Uint32Array | Int32Array;
}

/** The 32-bit fields of the struct: eleven settings, then a pointer and a length for four lists. */
const FIELDS = 11 + 2 * 4;

/** @internal */
export class Step {
  readonly logitType: string;
  readonly #settings: number[];
  readonly #bias: Uint32Array;

  constructor({
    temperature = 1,
    topK = 0,
    topP = 1,
    minP = 0,
    keepTies = false,
    temperatureLast = false,
    minPFirst = false,
    bias = {},
    repetitionPenalty = 1,
    presencePenalty = 0,
    frequencyPenalty = 0,
    penaltyWindow = 2 ** 32 - 1,
    half,
    ...rest
  }: SamplingOptions) {
    noOtherOptions(rest);
    if (half !== undefined) choice(half, "half", ["f16", "bf16"]);
    this.logitType = half ?? "f32";
    this.#settings = [
      floatBits(temperature, "temperature"),
      whole(topK, "topK"),
      floatBits(topP, "topP"),
      floatBits(minP, "minP"),
      +flag(keepTies, "keepTies"),
      +flag(temperatureLast, "temperatureLast"),
      +flag(minPFirst, "minPFirst"),
      floatBits(repetitionPenalty, "repetitionPenalty"),
      floatBits(presencePenalty, "presencePenalty"),
      floatBits(frequencyPenalty, "frequencyPenalty"),
      whole(penaltyWindow, "penaltyWindow"),
    ];
    if (typeof bias !== "object" || Symbol.iterator in bias !== "get" in bias) {
      throw new TypeError("bias must be a Map or a plain object");
    }
    const entries = "get" in bias ? [...bias] : Object.entries(bias);
    this.#bias = Uint32Array.from(
      entries.flatMap(([token, value]) => [whole(+token, "a token"), floatBits(value, "a bias")]),
    );
  }

  /** How many bytes the struct and its lists take, and what writes them at an address. */
  layOut({
    history = [],
    prompt = [],
    allowed,
    ...rest
  }: StepContext): [bytes: number, write: (words: Uint32Array, address: number) => void] {
    noOtherOptions(rest);
    if (allowed !== undefined && typeName(allowed) !== "Int32Array") {
      expectType(allowed, "Uint32Array", "allowed");
    }
    const lists = [this.#bias, tokens(history, "history"), tokens(prompt, "prompt"), allowed];
    const write = (words: Uint32Array, address: number) => {
      let [field, next] = [address / 4, address / 4 + FIELDS];
      for (const setting of this.#settings) words[field++] = setting;
      for (const list of lists) {
        const length = list?.length ?? 0;
        words[field++] = list ? 4 * next : 0;
        words[field++] = list === this.#bias ? length / 2 : length;
        if (list && length > 0) words.set(list, next);
        next += length;
      }
    };
    return [4 * lists.reduce((words, list) => words + (list?.length ?? 0), FIELDS), write];
  }
}

function tokens(list: Tokens, name: string): Tokens {
  if (!Array.isArray(list)) expectType(list as Uint32Array, "Uint32Array", name);
  else for (const token of list) whole(token, "a token");
  return list;
}

function floatBits(value: number, name: string): number {
  return new Uint32Array(Float32Array.of(real(value, name)).buffer)[0];
}
