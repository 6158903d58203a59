// The three shapes of a kernel's call.

import { type Family, type ScoreArray, expectType, typeName } from "./arrays.js";
import { type Engine, engineFor } from "./engine.js";

/** Calls `f(scores, len, [width,] factor, out)`, where `out` is like `scores`. */
export function transform<T extends ScoreArray>(
  kernel: Family,
  scores: T,
  out: T,
  factor: number,
  width?: number,
): T {
  const name = kernel(scores);
  const { length } = scores;
  expectType(out, typeName(scores), "out");
  if (out.length !== length) {
    throw new RangeError(`out has ${out.length} elements, but the result has ${length}`);
  }
  const engine = engineFor(scores);
  const from = engine.lend(scores);
  const direct = engine.holds(out);
  // A copy of the scores starts the scratch, so it is worked on in place.
  const to = direct ? out.byteOffset : engine.reserve(out.byteLength);
  const call = engine.c[name];
  engine.check(
    width === undefined ? call(from, length, factor, to) : call(from, length, width, factor, to),
  );
  return direct ? out : engine.read(to, out);
}

/** Calls `f(scores, len, result)`, and returns the engine that holds the result. */
export function reduce(kernel: Family, scores: ScoreArray): Engine {
  const name = kernel(scores);
  const engine = engineFor(scores);
  engine.check(engine.c[name](engine.lend(scores), scores.length, engine.result));
  return engine;
}

/** Calls `f(scores, len, [width,] out, out_len)`. */
export function gather<T extends ScoreArray | Uint32Array>(
  kernel: Family,
  scores: ScoreArray,
  out: T,
  width?: number,
): T {
  const name = kernel(scores);
  const engine = engineFor(scores);
  const from = engine.lend(scores, out.byteLength);
  const [call, to] = [engine.c[name], engine.scratch];
  engine.check(
    width === undefined
      ? call(from, scores.length, to, out.length)
      : call(from, scores.length, width, to, out.length),
  );
  return engine.read(to, out);
}
