import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import * as kit from "logitkit";

import { assertNear, assertSame, makers } from "./support.js";

const total = (x) => Math.log(x.reduce((sum, score) => sum + Math.exp(score), 0));
const logs = (x) => x.map((score) => score - total(x));
const cut = (x, width) => [0, 1, 2].map((row) => x.slice(row * width, (row + 1) * width));
const firstMax = (x) => x.indexOf(Math.max(...x));

for (const [kind, make] of Object.entries(makers)) {
  for (const [type, error] of [
    [Float32Array, 1e-5],
    [Float64Array, 1e-13],
  ]) {
    test(`kernels agree with Math on ${type.name}, ${kind}`, () => {
      for (const width of [1, 5, 67]) {
        const x = Array.from({ length: 3 * width }, (_, i) => ((i * 7919) % 101) / 8 - 6);
        const [scores, out, halves] = [make(type, x), make(type, x), x.map((score) => score / 2)];
        const rowLogs = cut(halves, width).flatMap(logs);

        assertNear(kit.softmaxInto(scores, out, 2), logs(halves).map(Math.exp), error);
        assertNear(kit.logSoftmaxInto(scores, out, 2), logs(halves), error);
        assertNear(kit.rows.softmaxInto(scores, width, out, 2), rowLogs.map(Math.exp), error);
        assertNear(kit.rows.logSoftmaxInto(scores, width, out, 2), rowLogs, error);
        assertNear([kit.logsumexp(scores)], [total(x)], error);
        assertNear(kit.rows.logsumexp(scores, width), cut(x, width).map(total), error);
        const ranked = [...x.keys()].toSorted((a, b) => x[b] - x[a]);
        assertSame(kit.topK(scores, 7), ranked.slice(0, 7));
        assertSame(scores, x);

        for (const [call, wanted] of [
          [() => kit.softmax(out), logs(x).map(Math.exp)],
          [() => kit.logSoftmax(out), logs(x)],
          [() => kit.rows.softmax(out, width, 2), rowLogs.map(Math.exp)],
          [() => kit.rows.logSoftmax(out, width, 2), rowLogs],
        ]) {
          out.set(x);
          assert.equal(call(), out);
          assertNear(out, wanted, error);
        }
      }
    });
  }

  test(`argmax and argmin take every type, ${kind}`, () => {
    for (const type of [
      Float32Array,
      Float64Array,
      Int8Array,
      Uint8Array,
      Int16Array,
      Int32Array,
    ]) {
      const scores = make(
        type,
        Array.from({ length: 99 }, (_, i) => ((i * 37) % 61) - 30),
      );
      const x = [...scores];
      assert.equal(kit.argmax(scores), firstMax(x));
      assert.equal(kit.argmin(scores), x.indexOf(Math.min(...x)));
      assertSame(kit.rows.argmax(scores, 33), cut(x, 33).map(firstMax));
      assertSame(kit.rows.argmax(scores, 1), Array(99).fill(0));
    }
  });

  test(`quantised softmax, ${kind}`, () => {
    // At scale 0.1 a lead of 10 gives 0.731 and 0.269: 187 and 69 steps above -128.
    assertSame(kit.quantized.softmax(make(Int8Array, [20, 10, -100]), 0.1), [59, -59, -128]);
    const matrix = make(Int8Array, [20, 10, 5, 5]);
    assertSame(kit.quantized.rowsSoftmax(matrix, 2, 0.1, new Int8Array(4)), [59, -59, 0, 0]);
  });
}

test("special values", () => {
  assertSame(kit.softmax(Float32Array.of(1, -Infinity, 1)), [0.5, 0, 0.5]);
  assertSame(kit.softmax(Float32Array.of(-Infinity, -Infinity)), [0, 0]);
  assertSame(kit.softmax(Float32Array.of(1, NaN)), [NaN, NaN]);
  assertSame(kit.softmax(new Float32Array()), []);
  assert.equal(kit.logsumexp(new Float64Array()), -Infinity);
  assert.equal(kit.argmax(Float32Array.of(Infinity, NaN)), 1);
  assertNear([kit.logaddexp(1000, 1000)], [1000 + Math.LN2], 1e-12);
});

test("Buffers and arrays of other realms are taken", () => {
  assert.equal(kit.argmax(Buffer.from([1, 200, 3])), 1);
  assert.equal(kit.argmax(runInNewContext("Float32Array.of(1, 2)")), 1);
});

test("an allocated array outlasts errors, and growth of the shared memory", () => {
  const scores = kit.allocate(Float32Array, 4);
  assertSame(scores, [0, 0, 0, 0]);
  assert.equal(kit.softmax(new Float32Array(1 << 22))[77], 2 ** -22);
  for (let i = 0; i < 5000; i++)
    assert.throws(() => kit.rows.softmax(scores, 3), kit.LogitkitError);
  kit.softmaxInto(scores.subarray(0, 2), scores.subarray(2));
  assertSame(scores, [0, 0, 0.5, 0.5]);
});

test("bad arguments throw, and change nothing", () => {
  const scores = Float32Array.of(1, 2, 3);
  assert.throws(() => kit.softmax([1, 2]), { name: "TypeError", message: /Float32Array/ });
  assert.throws(() => kit.softmax(Int8Array.of(1)), TypeError);
  assert.throws(() => kit.logaddexp(null, 0), TypeError);
  assert.throws(() => kit.softmaxInto(scores, new Float64Array(3)), TypeError);
  assert.throws(() => kit.softmaxInto(scores, new Float32Array(4)), RangeError);
  assert.throws(() => kit.softmax(scores, 0), { code: "BAD_OPTION", message: /temperature/ });
  assert.throws(() => kit.softmax(scores, { temperature: 2 }), { code: "BAD_OPTION" });
  assert.throws(() => kit.rows.softmax(scores, 2), { code: "BAD_SHAPE", message: /rows of 2/ });
  assert.throws(() => kit.rows.argmax(scores, 2), { code: "BAD_SHAPE" });
  assert.throws(() => kit.argmax(new Float32Array()), { code: "EMPTY" });
  for (const width of [0, -1, 1.5, NaN, 2 ** 32 + 1, undefined]) {
    assert.throws(() => kit.rows.softmax(scores, width), RangeError);
  }
  assert.throws(() => kit.allocate(Float64Array, 2 ** 30), RangeError);
  assertSame(scores, [1, 2, 3]);
});
