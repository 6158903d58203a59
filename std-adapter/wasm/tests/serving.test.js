import assert from "node:assert/strict";
import { test } from "node:test";

import { LogitSampler, Rng, allocate, sampleSpeculative, sampleWeights } from "logitkit";

import { assertNear, assertSame } from "./support.js";

// The edits make these 2, 2, -Infinity, 1 and 2.
const LOGITS = [1, 5, 9, 1, 4];
const EDITS = {
  bias: { 0: 1 },
  repetitionPenalty: 2,
  presencePenalty: 0.25,
  frequencyPenalty: 0.25,
  penaltyWindow: 1,
};
const CONTEXT = { history: [3, 1], prompt: Uint32Array.of(4), allowed: Int32Array.of(~4) };

test("a step applies its edits, on ordinary and on allocated logits", () => {
  const sampler = new LogitSampler({ ...EDITS, topK: 2, keepTies: true });
  for (const logits of [new Float32Array(5), allocate(Float32Array, 5)]) {
    logits.set(LOGITS);
    const { tokens, probabilities } = sampler.shortlist(logits, CONTEXT);
    assertSame(tokens, [0, 1, 4]);
    assertNear(probabilities, [1 / 3, 1 / 3, 1 / 3], 1e-6);
    assertNear(sampler.probabilities(logits, CONTEXT), [1 / 3, 1 / 3, 0, 0, 1 / 3], 1e-6);

    const draw = sampler.draw(logits, new Rng(1), 9, CONTEXT);
    const best = -Math.log(3 + Math.exp(-1));
    assert.equal(draw.token, sampler.sample(logits, new Rng(1), CONTEXT));
    assertSame(draw.topTokens, [0, 1, 4, 3]);
    assertNear(draw.topLogProbabilities, [best, best, best, best - 1], 1e-6);
    assertNear([draw.logProbability], [best], 1e-6);
    assertSame(logits, LOGITS);
  }
});

test("the flags change the order of the filters", () => {
  const logits = Float32Array.from([0.5, 0.3, 0.1, 0.1], Math.log);
  const kept = (options) => new LogitSampler(options).shortlist(logits).tokens.length;
  assert.equal(kept({ temperature: 9, topP: 0.75 }), 3);
  assert.equal(kept({ temperature: 9, topP: 0.75, temperatureLast: true }), 2);
  assert.equal(kept({ topP: 0.6, minP: 0.5 }), 2);
  assert.equal(kept({ topP: 0.6, minP: 0.5, minPFirst: true }), 1);
  assert.equal(kept({ bias: new Map([[0, -Infinity]]) }), 3);
});

test("half logits come as their bits", () => {
  const bits = Uint16Array.of(0x3c00, 0x4000);
  for (const [half, gap] of Object.entries({ f16: 1, bf16: 2 - 1 / 128 })) {
    const first = 1 / (1 + Math.exp(gap));
    assertNear(new LogitSampler({ half }).probabilities(bits), [first, 1 - first], 1e-6);
  }
  assert.throws(() => new LogitSampler().probabilities(bits), TypeError);
});

test("bad edits are refused", () => {
  const [sampler, logits] = [new LogitSampler(EDITS), Float32Array.from(LOGITS)];
  assert.throws(() => new LogitSampler({ bias: { 1: NaN } }), { code: "BAD_OPTION" });
  assert.throws(() => new LogitSampler({ bias: { the: 1 } }), RangeError);
  assert.throws(() => new LogitSampler({ bias: [1, 2] }), TypeError);
  assert.throws(() => sampler.pick(logits, 0n, { history: [5] }), /no token 5/);
  assert.throws(() => sampler.pick(logits, 0n, { history: [-1] }), RangeError);
  assert.throws(() => sampler.pick(logits, 0n, { mask: [] }), /no option mask/);
  assert.throws(() => sampler.pick(logits, 0n, { allowed: new Uint32Array() }), /0 words/);
});

test("a speculative token follows the target", () => {
  const [draft, target, rng] = [Float32Array.of(0.8, 0.2), Float32Array.of(0.4, 0.6), new Rng(2)];
  let [ones, accepted] = [0, 0];
  for (let i = 0; i < 4000; i++) {
    const verdict = sampleSpeculative(sampleWeights(draft, rng), draft, target, rng);
    ones += verdict.token;
    accepted += +verdict.accepted;
  }
  assertNear([ones, accepted], [2400, 2400], 130);
  assert.equal(sampleWeights([0, 3, 0], rng), 1);
});
