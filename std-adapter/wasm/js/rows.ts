// The kernels on many rows. `rows` is the width of a row-major matrix, or an options object.

import { whole } from "./arguments.js";
import {
  type FloatArray,
  type HalfArray,
  type LogitArray,
  type ScoreArray,
  expectType,
} from "./arrays.js";
import { Described, type RowOptions } from "./row-options.js";

/** The results for scores of type `T`: the same or, for half floats, a `Float32Array`. */
type Results<T> = T | (T extends HalfArray ? Float32Array : never);

/** Their sums and losses, which are never half floats. */
type Sums<T> = T extends FloatArray ? T : Float32Array;

/** The softmax of each row, in place. */
export function softmax<T extends LogitArray>(
  scores: T,
  rows: number | RowOptions,
  temperature?: number,
): T {
  return softmaxInto(scores, rows, scores, temperature);
}

/** The softmax of each row, into `out`. */
export function softmaxInto<T extends LogitArray, Out extends Results<T> = T>(
  scores: T,
  rows: number | RowOptions,
  out: Out,
  temperature?: number,
): Out {
  Described.logits(scores, rows, temperature).transform("logitkit_rows_softmax", out);
  return out;
}

/** The log-softmax of each row, in place. */
export function logSoftmax<T extends LogitArray>(
  scores: T,
  rows: number | RowOptions,
  temperature?: number,
): T {
  return logSoftmaxInto(scores, rows, scores, temperature);
}

/** The log-softmax of each row, into `out`. */
export function logSoftmaxInto<T extends LogitArray, Out extends Results<T> = T>(
  scores: T,
  rows: number | RowOptions,
  out: Out,
  temperature?: number,
): Out {
  Described.logits(scores, rows, temperature).transform("logitkit_rows_log_softmax", out);
  return out;
}

/** The logsumexp of each row, in a new array of the same type, or a `Float32Array` for half floats. */
export function logsumexp<T extends FloatArray>(scores: T, rows: number | RowOptions): T;
export function logsumexp<T extends LogitArray>(scores: T, rows: number | RowOptions): Sums<T>;
export function logsumexp(scores: LogitArray, rows: number | RowOptions): FloatArray {
  const call = Described.logits(scores, rows);
  return call.reduce("logitkit_rows_logsumexp", call.sums());
}

/**
 * Each row's loss: the log-softmax at its label, negated. A label of 0xffffffff is ignored.
 *
 * A `gradient`, if given, gets softmax less 1 at the label, over the temperature. An ignored row
 * has a loss and a gradient of 0.
 */
export function crossEntropy<T extends LogitArray>(
  scores: T,
  rows: number | RowOptions,
  labels: Uint32Array,
  gradient?: Results<T>,
): Sums<T> {
  const call = Described.logits(scores, rows);
  expectType(labels, "Uint32Array", "labels");
  const name =
    gradient === undefined
      ? "logitkit_rows_cross_entropy"
      : "logitkit_rows_cross_entropy_with_gradient";
  return call.reduce(name, call.sums(), labels, gradient) as Sums<T>;
}

/** The argmax of each row. */
export function argmax(scores: ScoreArray | HalfArray, rows: number | RowOptions): Uint32Array {
  const call = Described.scores(scores, rows);
  return call.reduce("logitkit_rows_argmax", call.indices());
}

/** The argmin of the scores that each row sees. */
export function argmin(scores: ScoreArray | HalfArray, rows: number | RowOptions): Uint32Array {
  const call = Described.scores(scores, rows);
  return call.reduce("logitkit_rows_argmin", call.indices());
}

/** The indices of each row's `k` best scores, best first, row after row. `k` is at most the width. */
export function topK(
  scores: ScoreArray | HalfArray,
  rows: number | RowOptions,
  k: number,
): Uint32Array {
  const call = Described.scores(scores, rows);
  return call.reduce("logitkit_rows_top_k", call.indices(whole(k, "k")), k);
}

/** The place of each row's label in the order of {@link topK}, from 0. A label of 0xffffffff gets that rank. */
export function rankOf(
  scores: ScoreArray | HalfArray,
  rows: number | RowOptions,
  labels: Uint32Array,
): Uint32Array {
  const call = Described.scores(scores, rows);
  expectType(labels, "Uint32Array", "labels");
  return call.reduce("logitkit_rows_rank_of", call.indices(), labels);
}
