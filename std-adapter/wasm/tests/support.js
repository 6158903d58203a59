import assert from "node:assert/strict";

import { allocate } from "logitkit";

/** The ways to hold scores. */
export const makers = {
  ordinary: (type, values) => type.from(values),
  "a slice": (type, values) => type.from([9, ...values, 9]).subarray(1, -1),
  allocated(type, values) {
    const array = allocate(type, values.length + 1).subarray(1);
    array.set(values);
    return array;
  },
};

export function assertNear(found, wanted, error) {
  assert.equal(found.length, wanted.length);
  wanted.forEach((x, i) =>
    assert.ok(found[i] === x || Math.abs(found[i] - x) <= error, `[${i}] ${found[i]} ${x}`),
  );
}

export function assertSame(found, wanted) {
  assert.deepEqual([...found], [...wanted]);
}
