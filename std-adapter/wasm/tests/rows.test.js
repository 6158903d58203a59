import assert from "node:assert/strict";
import { test } from "node:test";

import { logaddexpInto, rows, topK } from "logitkit";

import { assertNear, assertSame, makers } from "./support.js";

const [ROWS, WIDTH, IGNORED] = [6, 19, 0xffffffff];
const LABELS = Uint32Array.of(0, 7, IGNORED, 16, 3, 18);

const range = (length, each = (i) => i) => Array.from({ length }, (_, i) => each(i));
/** Every type holds these exactly. */
const score = (i) => 1 + ((i * 7919) % 13);
const bits = (x) => new Uint32Array(Float32Array.of(x).buffer)[0];
const HALVES = { f16: (x) => (bits(x) >>> 13) - (112 << 10), bf16: (x) => bits(x) >>> 16 };

const LAYOUTS = [
  { options: { width: WIDTH } },
  { options: { dims: [2, 3, WIDTH], temperature: 2 } },
  { options: { dims: [2, WIDTH, 3], axis: 1 }, inner: 3 },
  { options: { dims: [WIDTH, 2, 3], axis: -3 }, inner: 6 },
  { options: { width: WIDTH, stride: WIDTH + 2, causal: 3 } },
  { options: { width: WIDTH, temperature: 2, bias: Float64Array.from(range(3 * WIDTH, score)) } },
];

/** Each row's places and logits, by plain arithmetic. */
function plainRows({ options, inner = 1 }) {
  const { stride = WIDTH * inner, causal = 1, temperature = 1, bias = [0] } = options;
  return range(ROWS, (row) => {
    const places = range(
      WIDTH,
      (i) => Math.floor(row / inner) * stride + i * inner + (row % inner),
    );
    const seen = places.slice(0, WIDTH - causal + (row % causal) + 1);
    const logits = seen.map((place) => score(place) / temperature + bias[place % bias.length]);
    const total = Math.log(logits.reduce((sum, x) => sum + Math.exp(x), 0));
    const all = range(WIDTH, (i) => logits[i] ?? -Infinity);
    const order = range(WIDTH).toSorted((a, b) => all[b] - all[a] || 0);
    return { places, logits, total, logs: all.map((x) => x - total), order, label: LABELS[row] };
  });
}

function checkPicks(scores, options, plain) {
  assertSame(
    rows.argmax(scores, options),
    plain.map(({ order }) => order[0]),
  );
  assertSame(
    rows.argmin(scores, options),
    plain.map(({ logits }) => logits.indexOf(Math.min(...logits))),
  );
  assertSame(
    rows.topK(scores, options, 3),
    plain.flatMap(({ order }) => order.slice(0, 3)),
  );
  assertSame(
    rows.rankOf(scores, options, LABELS),
    plain.map(({ order, label }) => order.indexOf(label) >>> 0),
  );
}

function checkProbabilities(scores, options, plain, fresh) {
  /** A result for each score, and 7 in the gaps. */
  function spread(result) {
    const results = Array(scores.length).fill(7);
    for (const row of plain) row.places.forEach((place, i) => (results[place] = result(row, i)));
    return results;
  }
  const shares = spread(({ logs }, i) => Math.exp(logs[i]));
  assertNear(rows.softmaxInto(scores, options, fresh()), shares, 1e-6);
  assertNear(
    rows.logSoftmaxInto(scores, options, fresh()),
    spread(({ logs }, i) => logs[i]),
    1e-5,
  );
  assertNear(
    rows.logsumexp(scores, options),
    plain.map(({ total }) => total),
    1e-5,
  );

  const losses = plain.map(({ logs, label }) => (label === IGNORED ? 0 : -logs[label]));
  const slopes = spread(({ logs, label }, i) =>
    label === IGNORED ? 0 : (Math.exp(logs[i]) - (i === label)) / (options.temperature ?? 1),
  );
  const gradient = fresh();
  assertNear(rows.crossEntropy(scores, options, LABELS), losses, 1e-5);
  assertNear(rows.crossEntropy(scores, options, LABELS, gradient), losses, 1e-5);
  assertNear(gradient, slopes, 1e-6);
}

for (const [kind, make] of Object.entries(makers)) {
  test(`every option on every type, ${kind}`, () => {
    for (const layout of LAYOUTS) {
      const [{ options }, plain] = [layout, plainRows(layout)];
      const values = range(plain.at(-1).places.at(-1) + 1, score);
      for (const [type, results, half] of [
        [Float32Array, Float32Array],
        [Float64Array, Float64Array],
        [Uint16Array, Float32Array, "f16"],
        [Uint16Array, Float32Array, "bf16"],
      ]) {
        const scores = make(type, half ? values.map(HALVES[half]) : values);
        checkPicks(scores, { ...options, half }, plain);
        checkProbabilities(scores, { ...options, half }, plain, () =>
          new results(values.length).fill(7),
        );
      }
      for (const type of options.bias ? [] : [Int8Array, Uint8Array, Int16Array, Int32Array]) {
        checkPicks(make(type, values), options, plain);
      }
    }
  });

  test(`in place, gaps keep their values and half floats their type, ${kind}`, () => {
    const scores = make(Float32Array, [1, 1, 9, 0, -Infinity]);
    assertSame(rows.softmax(scores, { width: 2, stride: 3 }), [0.5, 0.5, 9, 1, 0]);
    for (const [half, encode] of Object.entries(HALVES)) {
      const [halves, bias] = [
        [1, 2],
        [3, 2],
      ].map((values) => make(Uint16Array, values.map(encode)));
      assertSame(rows.softmax(halves, { width: 2, half, bias }), [0.5, 0.5].map(encode));
    }
  });

  test(`labels and results may be many times the scores' size, ${kind}`, () => {
    const [scores, labels] = [make(Int8Array, range(999, score)), new Uint32Array(999)];
    assertSame(rows.rankOf(scores, 1, labels), labels);
  });

  test(`top-k of integers, and logaddexp of arrays, ${kind}`, () => {
    assertSame(topK(make(Int8Array, [-3, 9, 2, 9]), 3), [1, 3, 2]);
    assertSame(topK(make(Int16Array, []), 3), []);
    for (const type of [Float32Array, Float64Array]) {
      const [a, b] = [make(type, [0, -Infinity, 1]), make(type, [0, -Infinity, 2])];
      const sums = [Math.LN2, -Infinity, Math.log(Math.E + Math.E ** 2)];
      assertNear(logaddexpInto(a, b, new type(3)), sums, 1e-6);
      assertNear(logaddexpInto(a, b, a), sums, 1e-6);
    }
  });
}

test("bad options throw, and change nothing", () => {
  const scores = Float32Array.of(1, 2, 3, 4);
  for (const [options, error] of [
    [{}, RangeError],
    [{ width: 2, temprature: 2 }, /no option temprature/],
    [{ width: 2, temperature: "2" }, TypeError],
    [{ width: 2, temperature: 0 }, { code: "BAD_OPTION" }],
    [{ width: 2, axis: 0 }, TypeError],
    [{ width: 2, dims: [2, 2] }, TypeError],
    [{ dims: [2, 2.5] }, RangeError],
    [{ dims: [2, 3] }, { code: "BAD_SHAPE" }],
    [{ dims: [2, 2], axis: 2 }, /no such axis/],
    [{ dims: [2, 2], axis: -3 }, RangeError],
    [{ width: 2, stride: 1 }, /stride/],
    [{ width: 2, causal: true }, RangeError],
    [{ width: 2, causal: 3 }, /causal/],
    [{ width: 2, bias: [0, 0] }, TypeError],
    [{ width: 2, bias: new Uint16Array(2) }, /option half/],
    [{ width: 2, bias: new Float32Array() }, { code: "BAD_SHAPE" }],
    [{ width: 2, half: "f8" }, RangeError],
  ]) {
    assert.throws(() => rows.softmax(scores, options), error);
  }
  assert.throws(() => rows.softmax(scores, { width: 2, temperature: 2 }, 3), /twice/);
  assert.throws(() => rows.softmax(Int8Array.of(1), 1), TypeError);
  assert.throws(() => rows.softmaxInto(scores, 2, new Float64Array(4)), TypeError);
  assert.throws(() => rows.topK(scores, 2, 3), { code: "BAD_OPTION" });
  assert.throws(() => rows.rankOf(scores, 2, [0, 1]), TypeError);
  assert.throws(() => rows.crossEntropy(scores, 2, Uint32Array.of(0)), { code: "BAD_SHAPE" });
  assert.throws(() => rows.crossEntropy(scores, 2, Uint32Array.of(0, 2), scores), {
    code: "BAD_VALUE",
    message: /row 1/,
  });
  assert.throws(
    () => rows.crossEntropy(scores, 2, Uint32Array.of(0, 1), scores.subarray(1)),
    RangeError,
  );
  assert.throws(() => logaddexpInto(scores, scores.subarray(1), scores), RangeError);
  assertSame(scores, [1, 2, 3, 4]);
});
