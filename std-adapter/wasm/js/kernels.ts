// The kernels on one row of scores.

import { real, whole } from "./arguments.js";
import { FLOATS, type FloatArray, SCORES, type ScoreArray, family } from "./arrays.js";
import { pairwise, reduce, transform } from "./calls.js";
import { shared } from "./engine.js";
import { Described } from "./row-options.js";

const SOFTMAX = family("softmax", FLOATS);
const LOG_SOFTMAX = family("log_softmax", FLOATS);
const LOGSUMEXP = family("logsumexp", FLOATS);
const LOGADDEXP = family("logaddexp_into", FLOATS);
const ARGMAX = family("argmax", SCORES);
const ARGMIN = family("argmin", SCORES);

/**
 * Turns `scores / temperature` into probabilities, in place, and returns the array.
 *
 * A score of -Infinity gets exactly 0, scores of Infinity share the whole, and one NaN makes every
 * result NaN.
 *
 * @example softmax(Float32Array.of(1, -Infinity, 1)) // 0.5, 0, 0.5
 */
export function softmax<T extends FloatArray>(scores: T, temperature = 1): T {
  return transform(SOFTMAX, scores, scores, temperature);
}

/** {@link softmax} into another array of the same type and length, which it returns. */
export function softmaxInto<T extends FloatArray>(scores: T, out: T, temperature = 1): T {
  return transform(SOFTMAX, scores, out, temperature);
}

/** Like {@link softmax}, but gives the logarithms of the probabilities. */
export function logSoftmax<T extends FloatArray>(scores: T, temperature = 1): T {
  return transform(LOG_SOFTMAX, scores, scores, temperature);
}

/** {@link logSoftmax} into another array of the same type and length, which it returns. */
export function logSoftmaxInto<T extends FloatArray>(scores: T, out: T, temperature = 1): T {
  return transform(LOG_SOFTMAX, scores, out, temperature);
}

/** The logarithm of the sum of e to each score, without overflow. -Infinity for no scores. */
export function logsumexp(scores: FloatArray): number {
  const engine = reduce(LOGSUMEXP, scores);
  return engine.element(scores, engine.result);
}

/** {@link logsumexp} of two scores. */
export function logaddexp(a: number, b: number): number {
  return shared.c.logitkit_logaddexp_f64(real(a, "a"), real(b, "b"));
}

/** {@link logaddexp} of each pair, into `out`, which it returns and which may be `a` or `b`. */
export function logaddexpInto<T extends FloatArray>(a: T, b: T, out: T): T {
  return pairwise(LOGADDEXP, a, b, out);
}

/** The index of the first NaN, or else of the first greatest score. Throws for no scores. */
export function argmax(scores: ScoreArray): number {
  return reduce(ARGMAX, scores).field();
}

/** The index of the first NaN, or else of the first least score. Throws for no scores. */
export function argmin(scores: ScoreArray): number {
  return reduce(ARGMIN, scores).field();
}

/** The indices of the `k` best scores, or of all if there are fewer, best first. */
export function topK(scores: ScoreArray, k: number): Uint32Array {
  const best = new Uint32Array(Math.min(whole(k, "k"), scores.length));
  return Described.scores(scores, scores.length || 1).reduce(
    "logitkit_rows_top_k",
    best,
    best.length,
  );
}
