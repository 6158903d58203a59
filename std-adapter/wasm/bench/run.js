// Times each operation beside a plain JavaScript loop, and prints a Markdown table.
//
//     npm run bench [-- REGULAR_EXPRESSION]

import * as kit from "logitkit";

import * as plain from "./plain.js";

/** @typedef {() => unknown} Job */

const filter = new RegExp(process.argv[2] ?? "");
const rng = new kit.Rng(1);

/** Nanoseconds a call of each job: the lower quartile of turns taken in rotation. @param {Job[]} jobs */
function time(jobs) {
  const timers = jobs.map((job) => ({ job, calls: 1, turns: /** @type {number[]} */ ([]) }));
  const end = performance.now() + 400;
  while (performance.now() < end || timers.some(({ turns }) => turns.length < 5)) {
    for (const timer of timers) {
      const start = performance.now();
      for (let call = 0; call < timer.calls; call++) timer.job();
      const millis = performance.now() - start;
      if (millis < 0.3) timer.calls *= 2;
      else timer.turns.push((millis * 1e6) / timer.calls);
    }
  }
  return timers.map(({ turns }) => turns.toSorted((a, b) => a - b)[turns.length >> 2]);
}

/**
 * @param {string} operation
 * @param {number} size
 * @param {Job[]} jobs The plain loop, ours on ordinary arrays, and perhaps ours with no copy.
 */
function report(operation, size, ...jobs) {
  if (!filter.test(`${operation} ${size}`)) return;
  const [loop, ...ours] = time(jobs);
  const [copied, pinned = ""] = ours.map((ns) => `${ns.toFixed(0)} (${(loop / ns).toFixed(1)}x)`);
  console.log(`| ${operation} | ${size} | ${loop.toFixed(0)} | ${copied} | ${pinned} |`);
}

/** @param {number} size */
function kernels(size) {
  const scores = Float32Array.from({ length: size }, () => 16 * Math.random() - 8);
  const out = new Float32Array(size);
  const both = kit.allocate(Float32Array, 2 * size);
  const [pinned, pinnedOut] = [both.subarray(0, size), both.subarray(size)];
  pinned.set(scores);

  /** @type {(name: string, loop: Job, ours: (x: Float32Array, y: Float32Array) => unknown) => void} */
  const compare = (name, loop, ours) =>
    report(
      name,
      size,
      loop,
      () => ours(scores, out),
      () => ours(pinned, pinnedOut),
    );
  /** @type {(row: (start: number, end: number) => unknown) => Job} */
  const eachRow = (row) => () => {
    for (let start = 0; start < size; start += 10) row(start, start + 10);
  };
  const sampler = new kit.LogitSampler({ topK: 40, topP: 0.95 });
  const k = Math.min(40, size / 2);

  compare("softmax", () => plain.softmax(scores, out), kit.softmaxInto);
  compare("logSoftmax", () => plain.logSoftmax(scores, out), kit.logSoftmaxInto);
  compare("logsumexp", () => plain.logsumexp(scores), kit.logsumexp);
  compare("argmax", () => plain.argmax(scores), kit.argmax);
  compare(
    "topK",
    () => plain.topK(scores, k),
    (x) => kit.topK(x, k),
  );
  compare(
    "rows.softmax, width 10",
    eachRow((start, end) => plain.softmax(scores, out, start, end)),
    (x, y) => kit.rows.softmaxInto(x, 10, y),
  );
  compare(
    "rows.logSoftmax, width 10",
    eachRow((start, end) => plain.logSoftmax(scores, out, start, end)),
    (x, y) => kit.rows.logSoftmaxInto(x, 10, y),
  );
  compare(
    "rows.logsumexp, width 10",
    eachRow((start, end) => (out[start] = plain.logsumexp(scores, start, end))),
    (x) => kit.rows.logsumexp(x, 10),
  );
  compare(
    "rows.argmax, width 10",
    eachRow((start, end) => (out[start] = plain.argmax(scores, start, end))),
    (x) => kit.rows.argmax(x, 10),
  );
  compare(
    "LogitSampler.sample",
    () => plain.sampleLogits(scores, 40, 0.95),
    (x) => sampler.sample(x, rng),
  );

  const [bytes, bytesOut] = [Int8Array.from(scores, (x) => 15 * x), new Int8Array(size)];
  report(
    "quantized.softmax",
    size,
    () => plain.quantizedSoftmax(bytes, 0.1, out, bytesOut),
    () => kit.quantized.softmax(bytes, 0.1, bytesOut),
  );
}

/** @param {number} size */
function samplers(size) {
  const weights = Float64Array.from({ length: size }, Math.random);
  const [alias, distinct] = [new kit.AliasSampler(weights), new kit.DistinctSampler(weights)];
  const sums = plain.runningSums(weights, new Float64Array(size));
  const [many, few] = [new Uint32Array(1000), new Uint32Array(5)];
  report(
    "AliasSampler.rebuild",
    size,
    () => plain.runningSums(weights, sums),
    () => alias.rebuild(weights),
  );
  report(
    "AliasSampler.sample",
    size,
    () => plain.draw(sums),
    () => alias.sample(rng),
  );
  report(
    "AliasSampler.fill, 1000 draws",
    size,
    () => plain.fill(sums, many),
    () => alias.fill(rng, many),
  );
  report(
    "DistinctSampler.fill, 5 draws",
    size,
    () => plain.fillDistinct(sums, few),
    () => distinct.fill(rng, few),
  );
}

/** @param {number} size The number of label lines. */
function labels(size) {
  const names = Array.from({ length: 132 }, (_, id) => `state_${id}`);
  const lines = Array.from(
    { length: 50 },
    (_, at) => `${at * 3e5} ${(at + 1) * 3e5} ${names[(at * 37) % 132]} -71.25\n`,
  );
  const entries = Array.from(
    { length: size / 50 },
    (_, at) => `"*/u${at}.lab"\n${lines.join("")}.\n`,
  );
  const [mlf, states] = [Buffer.from(`#!MLF!#\n${entries.join("")}`), names.join("\n")];
  report(
    "new FrameLabels",
    size,
    () => plain.frameLabels(mlf.toString(), states),
    () => new kit.FrameLabels(mlf, { states }).free(),
  );
}

/** Timed last, so that the plain loop meets only one type of array before. @param {number} size */
function doubles(size) {
  const scores = Float64Array.from({ length: size }, () => 16 * Math.random() - 8);
  const out = new Float64Array(size);
  report(
    "softmax, Float64Array",
    size,
    () => plain.softmax(scores, out),
    () => kit.softmaxInto(scores, out),
  );
}

console.log("| operation | size | plain loop, ns | logitkit, ns | with `allocate`, ns |");
console.log("| --- | --- | --- | --- | --- |");
[10, 100, 1000, 50_000, 1_000_000].forEach(kernels);
[10, 100_000].forEach(samplers);
[100, 200_000].forEach(labels);
[10, 1000, 50_000].forEach(doubles);
