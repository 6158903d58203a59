// The shapes of a kernel's call.

import { type Family, type ScoreArray, expectLike } from "./arrays.js";
import { type Engine, engineFor, shared } from "./engine.js";
import { Loan } from "./loan.js";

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
  expectLike(out, scores, "out");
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

/** Calls `f(a, b, len, out)`. `out` may be `a` or `b`. */
export function pairwise<T extends ScoreArray>(kernel: Family, a: T, b: T, out: T): T {
  const name = kernel(a);
  expectLike(b, a, "b");
  expectLike(out, a, "out");
  // C wants an output apart from its inputs.
  const inputs = [a, b].map((input) =>
    input === out && engineFor(out) !== shared ? input.slice() : input,
  );
  const loan = new Loan([out, ...inputs]);
  loan.call(name, [loan.input(inputs[0]), loan.input(inputs[1]), a.length, loan.output(out)]);
  return out;
}
