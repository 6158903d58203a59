// What a careful programmer would write without the library.

/** @typedef {Float32Array | Float64Array} Floats */

/** @type {(x: Floats, start?: number, end?: number) => number} */
export const argmax = (x, start = 0, end = x.length) => {
  let [best, max] = [start, x[start]];
  for (let i = start + 1; i < end; i++) {
    if (x[i] > max) {
      best = i;
      max = x[i];
    }
  }
  return best;
};

/** @type {(x: Floats, out: Floats, start?: number, end?: number) => void} */
export const softmax = (x, out, start = 0, end = x.length) => {
  const max = x[argmax(x, start, end)];
  let sum = 0;
  for (let i = start; i < end; i++) sum += out[i] = Math.exp(x[i] - max);
  const scale = 1 / sum;
  for (let i = start; i < end; i++) out[i] *= scale;
};

/** @type {(x: Floats, start?: number, end?: number) => number} */
export const logsumexp = (x, start = 0, end = x.length) => {
  const max = x[argmax(x, start, end)];
  let sum = 0;
  for (let i = start; i < end; i++) sum += Math.exp(x[i] - max);
  return max + Math.log(sum);
};

/** @type {(x: Floats, out: Floats, start?: number, end?: number) => void} */
export const logSoftmax = (x, out, start = 0, end = x.length) => {
  const total = logsumexp(x, start, end);
  for (let i = start; i < end; i++) out[i] = x[i] - total;
};

/** @type {(x: Int8Array, scale: number, floats: Floats, out: Int8Array) => void} */
export const quantizedSoftmax = (x, scale, floats, out) => {
  for (let i = 0; i < x.length; i++) floats[i] = x[i] * scale;
  softmax(floats, floats);
  for (let i = 0; i < x.length; i++) out[i] = Math.min(255, Math.round(floats[i] * 256)) - 128;
};

/** Inserts into a short sorted list, which beats sorting. @type {(x: Floats, k: number) => number[]} */
export const topK = (x, k) => {
  const best = [0];
  for (let i = 1; i < x.length; i++) {
    if (best.length === k && x[i] <= x[best[k - 1]]) continue;
    let at = Math.min(best.length, k - 1);
    for (; at > 0 && x[best[at - 1]] < x[i]; at--) best[at] = best[at - 1];
    best[at] = i;
  }
  return best;
};

/** @type {(x: Floats, k: number, p: number) => number} */
export const sampleLogits = (x, k, p) => {
  const best = topK(x, k);
  let total = 0;
  const sums = best.map((index) => (total += Math.exp(x[index] - x[best[0]])));
  const point = Math.random() * (sums.find((sum) => sum >= p * total) ?? total);
  return best[sums.findIndex((sum) => sum > point)];
};

/** @type {(weights: Float64Array, sums: Float64Array) => Float64Array} */
export const runningSums = (weights, sums) => {
  for (let i = 0, sum = 0; i < weights.length; i++) sums[i] = sum += weights[i];
  return sums;
};

/** A binary search of the running sums. @type {(sums: Float64Array) => number} */
export const draw = (sums) => {
  let [low, high] = [0, sums.length - 1];
  const point = Math.random() * sums[high];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sums[middle] > point) high = middle;
    else low = middle + 1;
  }
  return low;
};

/** @type {(sums: Float64Array, draws: Uint32Array) => void} */
export const fill = (sums, draws) => {
  for (let i = 0; i < draws.length; i++) draws[i] = draw(sums);
};

/** Redraws repeats, which is quick only for even weights. @type {(sums: Float64Array, draws: Uint32Array) => void} */
export const fillDistinct = (sums, draws) => {
  for (let i = 0; i < draws.length;) {
    draws[i] = draw(sums);
    if (draws.indexOf(draws[i]) === i) i++;
  }
};

/** Each key's classes and end frames. @type {(mlf: string, states: string) => Map<string, unknown[]>} */
export const frameLabels = (mlf, states) => {
  const ids = new Map(states.split("\n").map((name, id) => [name, id]));
  const utterances = new Map();
  /** @type {unknown[]} */
  let runs = [];
  for (const line of mlf.split("\n")) {
    const [, end, name] = line.split(" ");
    if (name) runs.push(ids.get(name), Number(end) / 1e5);
    else if (line[0] === '"') utterances.set(line.slice(3, -5), (runs = []));
  }
  return utterances;
};
