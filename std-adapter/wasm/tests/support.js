import assert from "node:assert/strict";

export function assertNear(found, wanted, error) {
  assert.equal(found.length, wanted.length);
  wanted.forEach((x, i) => assert.ok(Math.abs(found[i] - x) <= error, `[${i}] ${found[i]} ${x}`));
}

export function assertSame(found, wanted) {
  assert.deepEqual([...found], [...wanted]);
}
