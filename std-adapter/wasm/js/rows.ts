// The kernels on each row of a row-major matrix, `width` scores a row.

import { whole } from "./arguments.js";
import { FLOATS, type FloatArray, SCORES, type ScoreArray, family, typeName } from "./arrays.js";
import { gather, transform } from "./calls.js";

const SOFTMAX = family("rows_softmax", FLOATS);
const LOG_SOFTMAX = family("rows_log_softmax", FLOATS);
const LOGSUMEXP = family("rows_logsumexp", FLOATS);
const ARGMAX = family("rows_argmax", SCORES);

/** The softmax of each row, in place. */
export function softmax<T extends FloatArray>(scores: T, width: number, temperature = 1): T {
  return softmaxInto(scores, width, scores, temperature);
}

/** The softmax of each row, into `out`. */
export function softmaxInto<T extends FloatArray>(
  scores: T,
  width: number,
  out: T,
  temperature = 1,
): T {
  return transform(SOFTMAX, scores, out, temperature, whole(width, "width", 1));
}

/** The log-softmax of each row, in place. */
export function logSoftmax<T extends FloatArray>(scores: T, width: number, temperature = 1): T {
  return logSoftmaxInto(scores, width, scores, temperature);
}

/** The log-softmax of each row, into `out`. */
export function logSoftmaxInto<T extends FloatArray>(
  scores: T,
  width: number,
  out: T,
  temperature = 1,
): T {
  return transform(LOG_SOFTMAX, scores, out, temperature, whole(width, "width", 1));
}

/** The logsumexp of each row, in a new array of the same type. */
export function logsumexp<T extends FloatArray>(scores: T, width: number): T {
  const type = typeName(scores) === "Float32Array" ? Float32Array : Float64Array;
  return gather(LOGSUMEXP, scores, new type(countRows(scores, width)) as T, width);
}

/** The argmax of each row. */
export function argmax(scores: ScoreArray, width: number): Uint32Array {
  return gather(ARGMAX, scores, new Uint32Array(countRows(scores, width)), width);
}

function countRows(scores: ScoreArray, width: number): number {
  return Math.floor(scores.length / whole(width, "width", 1));
}
