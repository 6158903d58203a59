// Predicts each frame's class from the one before it, and draws negatives for training.
//
//     node frames.js MLF STATE_LIST

import { readFileSync } from "node:fs";

import { AliasSampler, FrameLabels, Rng, rows } from "logitkit";

const [mlf, states] = process.argv.slice(2).map((path) => readFileSync(path));
if (!states) {
  console.error("usage: node frames.js MLF STATE_LIST");
  process.exit(2);
}
const labels = new FrameLabels(mlf, { states });
console.log(`${labels.totalFrames} frames`);

const n = labels.dimension;
const frames = new Float64Array(n);
const transitions = new Float64Array(n * n);
for (const utterance of labels) {
  utterance.classes().forEach((now, t, classes) => {
    frames[now]++;
    if (t > 0) transitions[classes[t - 1] * n + now]++;
  });
}

const scores = Float32Array.from(transitions, (count) => Math.log(count + 0.5));
const best = rows.argmax(scores, n);
rows.logSoftmax(scores, n);
const total = transitions.reduce((sum, count) => sum + count);
const right = best.reduce((sum, next, from) => sum + transitions[from * n + next], 0);
const nats = transitions.reduce((sum, count, i) => sum - count * scores[i], 0) / total;
console.log(`${right} of ${total} transitions right, ${nats.toFixed(5)} nats`);

const sampler = new AliasSampler(frames.map((count) => count ** 0.75));
const rng = new Rng(1);
const negatives = new Uint32Array(10);
for (let frame = 0; frame < labels.totalFrames; frame++) sampler.fill(rng, negatives);
console.log(`the last frame's negatives: ${negatives.join(" ")}`);
