import { shared } from "./engine.js";

const collected = new FinalizationRegistry<() => void>((release) => release());

/** An object with memory inside WebAssembly, which is freed when the object is collected. */
export abstract class Owner {
  #address = 0;
  #release?: () => void;

  /** Frees the memory now. The collector does so only between tasks, and cannot see its size. */
  free(): void {
    collected.unregister(this);
    this.#release?.();
    this.#address = 0;
    this.#release = undefined;
  }

  /** @internal */
  get address(): number {
    if (this.#address === 0) throw new TypeError(`this ${this.constructor.name} has been freed`);
    return this.#address;
  }

  /** @internal Takes `address` in place of what it held. `release` must not refer to `this`. */
  protected own(address: number, release: () => void): void {
    this.free();
    this.#address = address;
    this.#release = release;
    collected.register(this, release, this);
  }

  /** @internal Takes a new block in place of what it held, unless `setUp` fails on it. */
  protected ownBlock(bytes: number, setUp: (block: number) => number): void {
    const block = shared.allocate(bytes);
    const release = releaser("logitkit_deallocate", block, bytes);
    try {
      shared.check(setUp(block));
    } catch (error) {
      release();
      throw error;
    }
    this.own(block, release);
  }
}

/** @internal Made out here, since a closure inside a method could keep the owner alive. */
export function releaser(name: string, ...args: number[]): () => void {
  return () => shared.c[name](...args);
}
