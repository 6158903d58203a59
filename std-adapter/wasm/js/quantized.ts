// Softmax for quantised models.

import { whole } from "./arguments.js";
import { family } from "./arrays.js";
import { transform } from "./calls.js";

const SOFTMAX = family("softmax", ["i8"]);
const ROWS_SOFTMAX = family("rows_softmax", ["i8"]);

/**
 * Turns logits of this `scale` into probabilities, in place or into `out`.
 *
 * A result `q` stands for `(q + 128) / 256`, as in TensorFlow Lite.
 */
export function softmax(scores: Int8Array, scale: number, out = scores): Int8Array {
  return transform(SOFTMAX, scores, out, scale);
}

/** {@link softmax} of each row of a row-major matrix. */
export function rowsSoftmax(
  scores: Int8Array,
  width: number,
  scale: number,
  out = scores,
): Int8Array {
  return transform(ROWS_SOFTMAX, scores, out, scale, whole(width, "width", 1));
}
