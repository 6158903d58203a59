import { LogitSampler, Rng, softmax } from "logitkit";

const WORDS = "mat floor sofa bed chair rug table roof fence stairs laptop piano moon idea".split(
  " ",
);
const LOGITS = Float32Array.of(4, 3.6, 3.3, 3, 2.8, 2.5, 2.3, 2, 1.7, 1.5, 1.2, 0.8, 0.2, -0.5);
const PLAIN = softmax(LOGITS.slice());

/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const find = (selector, within = document) =>
  /** @type {HTMLElement} */ (within.querySelector(selector));

const sliders = [...document.querySelectorAll("input")];
const { content } = /** @type {HTMLTemplateElement} */ (find("template"));
const rows = WORDS.map((word) => {
  const row = find("tr", document.importNode(content, true));
  find("th", row).textContent = word;
  return find("tbody").appendChild(row);
});

function sampler() {
  return new LogitSampler(Object.fromEntries(sliders.map((s) => [s.name, s.valueAsNumber])));
}

function plot() {
  const shaped = sampler().probabilities(LOGITS);
  const longest = Math.max(0.5, ...shaped);
  rows.forEach((row, i) => {
    row.classList.toggle("cut", shaped[i] === 0);
    find(".plain", row).style.width = `${(100 * PLAIN[i]) / longest}%`;
    find(".shaped", row).style.width = `${(100 * shaped[i]) / longest}%`;
    find(".chance", row).textContent = shaped[i] ? `${(100 * shaped[i]).toFixed(1)}%` : "cut";
  });
  document.querySelectorAll("output").forEach((output, i) => (output.value = sliders[i].value));
  const kept = shaped.filter((chance) => chance > 0).length;
  find("#summary").textContent = `${kept} of ${WORDS.length} words can be drawn.`;
}

const rng = new Rng();
find("button").addEventListener("click", () => {
  find("#drawn").textContent = WORDS[sampler().sample(LOGITS, rng)];
});
find("form").addEventListener("input", plot);
plot();
