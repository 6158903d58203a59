import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { AliasSampler, DistinctSampler, LogitSampler, Rng, allocate } from "logitkit";

import { assertNear, assertSame } from "./support.js";

// What the Rust test `draws_are_pinned` gets from seed 42.
const WEIGHTS = Float32Array.of(0.1, 0, 2.5, 0.7, 1, 0.3);
const PINNED = [4, 2, 2, 4, 4, 3, 2, 3, 2, 2, 3, 5];

test("a seed gives the alias draws that it gives in Rust", () => {
  const sampler = new AliasSampler(WEIGHTS);
  const [rng, words] = [new Rng(42), new Rng(42n)];
  assertSame(sampler.fill(new Rng(42), new Uint32Array(12)), PINNED);
  assertSame(
    PINNED.map(() => sampler.sample(rng)),
    PINNED,
  );
  assertSame(
    PINNED.map(() => sampler.pick(words.nextWord())),
    PINNED,
  );
  assert.notEqual(new Rng().nextWord(), new Rng().nextWord());
});

test("weights of every type", () => {
  const typed = [Float32Array, Float64Array, Uint32Array].map((type) => type.of(3e9, 0, 1));
  for (const weights of [...typed, BigUint64Array.of(3000000000n, 0n, 1n), [3e9, 0, 1]]) {
    assertNear(new AliasSampler(weights).probabilities(), [1, 0, 0], 1e-9);
    assertSame(new DistinctSampler(weights).fill(new Rng(1), new Uint32Array(2)), [0, 2]);
  }
  const sampler = new AliasSampler(Float32Array.of(0, Math.log(3)), { logits: true });
  assertNear(sampler.probabilities(), [0.25, 0.75], 1e-6);
});

test("a rebuild may grow or shrink, and a failed one keeps the old weights", () => {
  const sampler = new AliasSampler([1]);
  sampler.rebuild([1, 1, 2]);
  assert.throws(() => sampler.rebuild([1, -1]), { code: "BAD_VALUE", message: /index 1/ });
  assert.throws(() => sampler.rebuild([0, 0, 0, 0]), { code: "TOO_FEW_ITEMS" });
  assertNear(sampler.probabilities(), [0.25, 0.25, 0.5], 1e-9);
  sampler.rebuild([1, 3]);
  assertSame(sampler.probabilities(), [0.25, 0.75]);
});

test("each filter keeps the best two", () => {
  const ordinary = Float32Array.from([1, 6, 2, 0.5], Math.log);
  const allocated = allocate(Float32Array, 4);
  allocated.set(ordinary);
  for (const logits of [ordinary, allocated]) {
    for (const options of [{ topK: 2 }, { topP: 0.8 }, { minP: 0.3 }]) {
      const sampler = new LogitSampler(options);
      assertNear(sampler.probabilities(logits), [0, 0.75, 0.25, 0], 1e-6);
      const [rng, words] = [new Rng(3), new Rng(3)];
      const draws = Array.from({ length: 4000 }, () => sampler.sample(logits, rng));
      assertSame(
        draws.map(() => sampler.pick(logits, words.nextWord())),
        draws,
      );
      const counts = [0, 1, 2, 3].map((index) => draws.filter((draw) => draw === index).length);
      assertNear(counts, [0, 3000, 1000, 0], 110);
    }
    assertSame(new LogitSampler({ temperature: 0 }).probabilities(logits), [0, 1, 0, 0]);
  }
});

test("bad arguments throw", () => {
  const [sampler, rng] = [new DistinctSampler([1, 0]), new Rng(1)];
  assert.throws(() => new AliasSampler([]), { code: "EMPTY" });
  assert.throws(() => new AliasSampler(Int8Array.of(1)), TypeError);
  assert.throws(() => sampler.fill(rng, new Uint32Array(2)), { code: "TOO_FEW_ITEMS" });
  assert.throws(() => sampler.fill(rng, new Uint8Array(1)), TypeError);
  assert.throws(() => sampler.fill(Math.random, new Uint32Array(1)), TypeError);
  assert.throws(() => sampler.fill(sampler, new Uint32Array(1)), TypeError);
  assert.throws(() => new LogitSampler({ topP: 2 }), { code: "BAD_OPTION" });
  assert.throws(() => new LogitSampler({ top_p: 0.9 }), /no option top_p/);
  assert.throws(() => new LogitSampler().sample(Float32Array.of(0, NaN), rng), /index 1/);
  for (const seed of [-1, 0.5, 2n ** 64n]) assert.throws(() => new Rng(seed), RangeError);
  sampler.free();
  sampler.free();
  assert.throws(() => sampler.fill(rng, new Uint32Array(1)), /freed/);
});

test("what is not a number is not taken for 0", () => {
  for (const value of [null, "", false]) {
    for (const name of ["temperature", "topK", "topP", "minP"]) {
      assert.throws(() => new LogitSampler({ [name]: value }), new RegExp(`${name} must be`));
    }
    assert.throws(() => new AliasSampler([1, value]), { name: "TypeError", message: /index 1/ });
    assert.throws(() => new Rng(value), TypeError);
  }
  assert.throws(() => new AliasSampler(WEIGHTS, { logits: "false" }), TypeError);
});

test("samplers that are dropped give their memory back", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const weights = new Float32Array(100_000).fill(1);
  const addresses = new Set();
  for (let round = 0; round < 20; round++) {
    addresses.add(new AliasSampler(weights).address);
    collect();
    await setTimeout(1); // oxlint-disable-line no-await-in-loop
  }
  assert.ok(addresses.size < 10, `${addresses.size} blocks`);
});
