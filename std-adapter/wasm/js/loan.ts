// Lends several arrays to one call.

import type { TypedArray } from "./arrays.js";
import { type Engine, engineFor, shared } from "./engine.js";

const padded = (array: TypedArray): number => Math.ceil(array.byteLength / 16) * 16;

function copiedBytes(engine: Engine, arrays: TypedArray[]): number {
  let bytes = 0;
  for (const array of arrays) if (array.length > 0 && !engine.holds(array)) bytes += padded(array);
  return bytes;
}

/** @internal Gives each array an address: its own, or that of a copy in the scratch. */
export class Loan {
  readonly engine: Engine;
  #free: number;
  readonly #results: [address: number, array: TypedArray][] = [];

  /** Makes room for all the `arrays`, beside the first if it came from `allocate` and they fit. */
  constructor(arrays: TypedArray[]) {
    const nearest = engineFor(arrays[0]);
    const fits = nearest === shared || copiedBytes(nearest, arrays) <= nearest.scratchBytes;
    this.engine = fits ? nearest : shared;
    this.#free = this.engine.reserve(copiedBytes(this.engine, arrays));
  }

  input(array: TypedArray): number {
    return this.engine.holds(array)
      ? array.byteOffset
      : this.engine.write(array, this.#take(array));
  }

  /** `address` is that of an input which the call overwrites. */
  output(array: TypedArray, address?: number): number {
    if (this.engine.holds(array)) return array.byteOffset;
    address ??= this.#take(array);
    this.#results.push([address, array]);
    return address;
  }

  /** Calls a C function, and copies its results back unless it throws. */
  call(name: string, args: number[]): void {
    this.engine.check(this.engine.c[name](...args));
    for (const [address, array] of this.#results) this.engine.read(address, array);
  }

  #take(array: TypedArray): number {
    const address = this.#free;
    this.#free += padded(array);
    return address;
  }
}
