// An instance of the module, and the way arrays get in and out of its memory.
//
// When a memory grows, JavaScript's views of it are cut off. So users never see the shared
// instance's memory, and an array from `allocate` gets an instance whose memory never grows.

import { whole } from "./arguments.js";
import { type ArrayType, type TypedArray, TYPES, typeName } from "./arrays.js";
import { LogitkitError } from "./error.js";

/** The functions of logitkit.h. Pointers and `size_t` are 32 bits here, and `uint64_t` a bigint. */
type Functions = Record<string, (...args: (number | bigint)[]) => number>;

/** Room for any struct of logitkit.h. */
export const STRUCT_BYTES = 64;

/** The most scratch that a kernel needs for a byte of scores: a 32-bit index for each. */
const SCRATCH_PER_BYTE = 4;

/** Heap to spare in a memory that must not grow, for error messages. */
const HEADROOM_BYTES = 1 << 14;

async function load(url: URL): Promise<BufferSource> {
  // Node cannot fetch a file, and importing node:fs would trouble bundlers.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (fs && url.protocol === "file:") return fs.readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

const compiled = await WebAssembly.compile(await load(new URL("./logitkit.wasm", import.meta.url)));

export const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** @internal */
export class Engine {
  readonly c: Functions;
  /** Room for a call's one result, or a struct that only the call needs. */
  readonly result: number;
  /** The start of the scratch, whose contents last for one call. */
  scratch: number;
  #scratchBytes = 0;
  readonly #memory: WebAssembly.Memory;
  /** The memory's buffer, once users hold a view of it. */
  #pinned?: ArrayBuffer;
  #views: Record<string, TypedArray> = {};
  #words = new Uint32Array();

  constructor() {
    const { exports } = new WebAssembly.Instance(compiled);
    this.c = exports as Functions;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.result = this.allocate(2 * STRUCT_BYTES);
    this.scratch = this.allocate(0);
  }

  /** Throws unless `status` is success. */
  check(status: number): void {
    if (status !== 0)
      throw new LogitkitError(status, this.text(this.c.logitkit_last_error() >>> 0));
  }

  allocate(bytes: number): number {
    const block = bytes < 2 ** 31 && !this.#pinned ? this.c.logitkit_allocate(bytes) >>> 0 : 0;
    if (block === 0) throw new RangeError(`no room for ${bytes} bytes in WebAssembly's memory`);
    return block;
  }

  /** Makes the scratch at least this long, and returns its start. */
  reserve(bytes: number): number {
    if (bytes > this.#scratchBytes) {
      // Doubling keeps the blocks that are left behind from adding up.
      const grown = Math.max(bytes, Math.min(2 * this.#scratchBytes, 2 ** 30));
      const block = this.allocate(grown);
      this.c.logitkit_deallocate(this.scratch, this.#scratchBytes);
      [this.scratch, this.#scratchBytes] = [block, grown];
    }
    return this.scratch;
  }

  /** How much `reserve` can give without growing the memory. */
  get scratchBytes(): number {
    return this.#scratchBytes;
  }

  /** Whether `array` lies in this memory. */
  holds(array: TypedArray): boolean {
    return this.#pinned !== undefined && array.buffer === this.#pinned;
  }

  /** The address of `array` or of a copy. The first `spareBytes` of the scratch stay free. */
  lend(array: TypedArray, spareBytes = 0): number {
    if (this.holds(array)) {
      this.reserve(spareBytes);
      return array.byteOffset;
    }
    const offset = Math.ceil(spareBytes / 16) * 16;
    return this.write(array, this.reserve(offset + array.byteLength) + offset);
  }

  /** Copies `array` to `address`, and returns that. */
  write(array: TypedArray, address: number): number {
    this.#viewLike(array).set(array as never, address / array.BYTES_PER_ELEMENT);
    return address;
  }

  /** Fills `out` from `address`, and returns it. */
  read<T extends TypedArray>(address: number, out: T): T {
    const start = address / out.BYTES_PER_ELEMENT;
    out.set(this.#viewLike(out).subarray(start, start + out.length) as never);
    return out;
  }

  /** The element of `like`'s type at `address`. */
  element<T extends TypedArray>(like: T, address: number): T[number] {
    return this.#viewLike(like)[address / like.BYTES_PER_ELEMENT];
  }

  /** The 32-bit field at this place in the result. */
  field(index = 0): number {
    return this.words[(this.result >>> 2) + index];
  }

  /** The C string at `address`. */
  text(address: number): string {
    const bytes = new Uint8Array(this.#memory.buffer, address);
    return utf8.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** An array in this memory, which from then on never grows. */
  pin<T>(type: ArrayType<T>, length: number): T {
    const bytes = length * type.BYTES_PER_ELEMENT;
    // Pages that are never touched cost nothing.
    this.reserve(bytes * SCRATCH_PER_BYTE + STRUCT_BYTES);
    const start = this.allocate(bytes);
    this.c.logitkit_deallocate(this.allocate(HEADROOM_BYTES), HEADROOM_BYTES);
    this.#pinned = this.#memory.buffer;
    owners.set(this.#pinned, this);
    new Uint8Array(this.#pinned, start, bytes).fill(0);
    return new type(this.#pinned, start, length);
  }

  /** The whole memory, until it next grows. */
  get words(): Uint32Array {
    if (this.#words.length === 0) {
      const { buffer } = this.#memory;
      this.#words = new Uint32Array(buffer);
      const types: (ArrayType<TypedArray> & { name: string })[] = Object.values(TYPES);
      this.#views = Object.fromEntries(types.map((type) => [type.name, new type(buffer)]));
    }
    return this.#words;
  }

  #viewLike(array: TypedArray): TypedArray {
    void this.words;
    return this.#views[typeName(array)];
  }
}

const owners = new WeakMap<ArrayBufferLike, Engine>();

/** @internal Holds every sampler and label set, and works on copies of ordinary arrays. */
export const shared = new Engine();

/** @internal The instance that can work on `array` where it lies, or else the shared one. */
export function engineFor(array: TypedArray, scratchBytes = 0): Engine {
  const owner = owners.get(array.buffer);
  return owner && scratchBytes <= owner.scratchBytes ? owner : shared;
}

/**
 * A zeroed typed array that the kernels and `LogitSampler` use where it lies, with no copy.
 *
 * It stays valid, and is collected like any other array. Each has a WebAssembly memory of its
 * own, of which a browser allows about a hundred, so make a few and cut them up with `subarray`.
 */
export function allocate<T extends TypedArray>(type: ArrayType<T>, length: number): T {
  return new Engine().pin(type, whole(length, "length"));
}
