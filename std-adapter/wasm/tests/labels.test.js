import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { FrameLabels } from "logitkit";

import { assertSame } from "./support.js";

const states = "sil\nah\n";
const MLF =
  '#!MLF!#\n"*/a/één.lab"\n0 200000 sil\n200000 500000 ah\n.\n"*/two.lab"\n0 100000 ah\n.\n';

test("labels load from text and from bytes", () => {
  const bytes = new TextEncoder().encode(MLF);
  for (const mlf of [MLF, bytes, bytes.buffer, Buffer.from(`\uFEFF${MLF}`, "utf16le")]) {
    const labels = new FrameLabels(mlf, { states });
    assertSame([labels.length, labels.totalFrames, labels.dimension], [2, 6, 2]);
    assertSame(
      Array.from(labels, ({ key, frames }) => [key, frames]),
      [
        ["a/één", 5],
        ["two", 1],
      ],
    );
    assertSame(labels.get("a/één").classes(), [0, 0, 1, 1, 1]);
    assert.deepEqual(labels.utterance(0).runs()[1], { classId: 1, start: 2, frames: 3 });
    assert.equal(labels.className(1), "ah");
    for (const missing of [labels.get("x"), labels.utterance(2), labels.className(2)]) {
      assert.equal(missing, undefined);
    }
  }
});

test("a key that is not UTF-8 is found by its bytes", () => {
  const labels = new FrameLabels(Buffer.from('"\xE9.lab"\n0 100000 ah 7\n.\n', "latin1"));
  assertSame(labels.get(labels.utterance(0).keyBytes).classes(), [7]);
});

test("each option reaches the reader", () => {
  const load = (lines, options) =>
    new FrameLabels(`"d/x.lab"\n${lines}\n.\n`, { states, ...options });
  const classes = (lines, options) => load(lines, options).utterance(0).classes().join("");
  assert.equal(classes("0 100000 ah", { framePeriod: 50_000 }), "11");
  assert.equal(classes("0 0.02 ah", { timeUnit: "seconds" }), "11");
  assert.equal(classes("0 3 ah", { timeUnit: "frames" }), "111");
  assert.equal(classes("100000 200000 ah", { fillGaps: 0 }), "01");
  assert.equal(classes("100000 200000 sil", { fillGaps: 1 }), "10");
  assert.equal(classes("0 100000 sil ah", { level: 1 }), "1");
  assert.equal(classes("0 100000 sil\n///\n0 100000 ah", { alternative: 1 }), "1");
  assert.equal(classes("0 100000 r\\", { states: "a\nr\\\n", escapes: false }), "1");
  assert.equal(load("0 100000 ah", { key: "baseName" }).utterance(0).key, "x");
  assert.equal(load("0 100000 ah", { key: "verbatim" }).utterance(0).key, "d/x.lab");
  assert.equal(load("0 100000 ah", { dimension: 9 }).dimension, 9);
  assert.equal(load("0 100000 ah\n100000 100001 sil", { dropShort: true }).dropped, 1);
});

test("each format and unit gives its frames", () => {
  const grid = (tiers) =>
    `"ooTextFile" "TextGrid" 0 0.03 <exists> ${tiers.length} ${tiers.join(" ")}`;
  const tier = (name, cut) => `"IntervalTier" "${name}" 0 0.03 2 0 ${cut} "sil" ${cut} 0.03 "ah"`;
  for (const [contents, options, key] of [
    ["0,00\t0,01\tsil\n0,01\t0,03\tah", { name: "a.txt" }, "a"],
    ["u 1 0.00 0.01 sil\nu 1 0.01 0.02 ah", {}, "u"],
    ["#\n0.01 125 sil\n0.03 125 ah", { format: "xlabel" }, "mlf"],
    [grid([tier("one", 0.02), tier("twö", 0.01)]), { tier: "twö", name: "a.TextGrid" }, "a"],
    ["0 160 sil\n160 480 ah", { sampleRate: 16_000 }, "mlf"],
    ["0.0 0.02 sil\n0.01 0.03 ah", { clipOverlaps: true }, "mlf"],
    [gzipSync("0 100000 sil\n100000 300000 ah"), { name: "a.lab.gz" }, "a"],
    [
      Buffer.from("0 100000 sil\n100000 300000 \x83\x5C", "latin1"),
      { encoding: "shift_jis", states: "sil\nソ\n" },
      "mlf",
    ],
  ]) {
    assertSame(new FrameLabels(contents, { states, ...options }).get(key).classes(), [0, 1, 1]);
  }
  assert.throws(() => new FrameLabels("0 160 sil", { states }), /sample rate/);
  assert.throws(() => new FrameLabels("<!DOCTYPE html>"), /HTML/);
  assert.throws(() => new FrameLabels(MLF, { states, tier: 1 }), /tier must be/);
});

test("class ids that differ from CNTK's get a warning", () => {
  assertSame(new FrameLabels(MLF, { states }).warnings, []);
  assert.match(new FrameLabels(MLF, { states: "sil\n \nah" }).warnings.join(), /list:2:.*CNTK/);
});

test("an option of the wrong type switches nothing on", () => {
  for (const name of ["states", "fillGaps", "alternative", "skipBad", "dropShort", "escapes"]) {
    const options = { states, [name]: null };
    assert.throws(() => new FrameLabels(MLF, options), new RegExp(`${name} must be`));
  }
  assert.throws(() => new FrameLabels(MLF, { states, skipBad: "false" }), TypeError);
});

test("faults name their line", () => {
  const faulty = MLF.replace("sil", "oh");
  assert.throws(() => new FrameLabels(faulty, { states }), {
    code: "BAD_LABELS",
    message: /mlf:3:/,
  });
  assert.throws(() => new FrameLabels(MLF, { states: "" }), /state list/);
  assert.throws(() => new FrameLabels(MLF, { timeUnit: "ms" }), RangeError);
  assert.throws(() => new FrameLabels(MLF, { stateList: states }), /no option stateList/);

  const labels = new FrameLabels(faulty, { states, skipBad: true });
  assert.match(labels.skipped.join(), /mlf:3:/);
  const [utterance] = labels;
  labels.free();
  assert.throws(() => utterance.classes(), /freed/);
});

const data = process.env.LOGITKIT_DATA;

test("real_an4 has the expected frames", { skip: !data }, () => {
  const read = (name) => readFileSync(`${data}/mlf/an4/${name}`);
  const labels = new FrameLabels(read("glob_0000.mlf"), { states: read("state.list") });
  const lines = Array.from(labels, ({ key, frames, runs }) => {
    const pairs = runs().map((run) => `${run.classId}:${run.frames}`);
    return `${key}\t${frames}\t${pairs.join(" ")}`;
  });
  assertSame(lines, read("expected-frames.tsv").toString().trim().split("\n"));
});
