// Drives the packaged example page in the Chromium on the path, or the one that CHROMIUM names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

const PACKAGE = new URL("..", import.meta.resolve("logitkit"));
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

async function serve(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  const body = await readFile(new URL(`.${pathname}`, PACKAGE)).catch(() => undefined);
  const type = TYPES[extname(pathname)] ?? "application/octet-stream";
  response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
}

test("the example page follows its sliders", async (t) => {
  const server = createServer(serve).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
  t.after(() => browser.close());

  const page = await browser.newPage({ viewport: { width: 800, height: 720 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/examples/sampling/index.html`);
  await page.getByText("7 of 14 words").waitFor();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  const slide = (name, value) => page.getByRole("slider", { name }).fill(value);
  const chances = async () => (await page.locator(".chance").allTextContents()).slice(0, 3);
  await slide("Temperature", "1");
  await slide("Top-k", "2");
  // The best two logits are 0.4 apart: 1 / (1 + exp(-0.4)) is 0.599.
  assert.deepEqual(await chances(), ["59.9%", "40.1%", "cut"]);
  await slide("Temperature", "0.5");
  assert.deepEqual(await chances(), ["69.0%", "31.0%", "cut"]);
  await slide("Top-p", "0.6");
  assert.deepEqual(await chances(), ["100.0%", "cut", "cut"]);
  await page.getByRole("button").click();
  assert.equal(await page.locator("#drawn").textContent(), "mat");

  const draws = await page.evaluate(async () => {
    const { AliasSampler, Rng } = await import("logitkit");
    const sampler = new AliasSampler(Float32Array.of(0.1, 0, 2.5, 0.7, 1, 0.3));
    return sampler.fill(new Rng(42), new Uint32Array(12)).join("");
  });
  assert.equal(draws, "422443232235");

  // Not every Node has a Float16Array.
  const halves = await page.evaluate(async () => {
    const { rows } = await import("logitkit");
    const scores = Float16Array.of(9, 1, 2, 5, 5).subarray(1);
    const options = { width: 2, bias: Float16Array.of(1, 0) };
    const wide = rows.softmaxInto(scores, { width: 2, causal: 2 }, new Float32Array(4));
    return [...rows.argmax(scores, 2), ...wide, ...rows.softmax(scores, options).subarray(0, 2)];
  });
  assert.deepEqual(halves, [1, 0, 1, 0, 0.5, 0.5, 0.5, 0.5]);
  assert.deepEqual(errors, []);
});
