// Draws with no table.

import { whole } from "./arguments.js";
import { WEIGHTS, expectType, family } from "./arrays.js";
import { engineFor } from "./engine.js";
import type { Rng } from "./rng.js";
import { type Weights, typed } from "./weighted.js";

const PICK = family("weights_pick", WEIGHTS);

/** Draws one index in proportion to `weights`, in O(n) time. For many, use `AliasSampler`. */
export function sampleWeights(weights: Weights, rng: Rng): number {
  const array = typed(weights);
  const [name, bits, engine] = [PICK(array), rng.nextWord(), engineFor(array)];
  engine.check(engine.c[name](engine.lend(array), array.length, bits, engine.result));
  return engine.field();
}

/**
 * Checks a `token` that was drawn from the probabilities `draft`, so that the outcome follows
 * `target`. If it is not accepted, the result's token takes its place.
 */
export function sampleSpeculative(
  token: number,
  draft: Float32Array,
  target: Float32Array,
  rng: Rng,
): { accepted: boolean; token: number } {
  expectType(draft, "Float32Array", "draft");
  expectType(target, "Float32Array", "target");
  whole(token, "token");
  const [bits, engine] = [rng.nextWord(), engineFor(target, draft.byteLength)];
  const wanted = engine.lend(target, draft.byteLength);
  const drafted = engine.write(draft, engine.scratch);
  const pick = engine.c.logitkit_speculative_pick;
  engine.check(pick(token, drafted, draft.length, wanted, target.length, bits, engine.result));
  return { accepted: engine.field() === token, token: engine.field() };
}
