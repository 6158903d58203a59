import { word } from "./arguments.js";
import { STRUCT_BYTES, shared } from "./engine.js";
import { Owner } from "./owner.js";

const next = new BigUint64Array(1);

/** The xoshiro256++ generator. A seed gives the same words as in Rust and C. */
export class Rng extends Owner {
  /** Without a seed, it takes a random one. */
  constructor(seed: bigint | number = crypto.getRandomValues(next)[0]) {
    super();
    const checked = word(seed, "seed");
    this.ownBlock(STRUCT_BYTES, (rng) => shared.c.logitkit_rng_from_seed(checked, rng));
  }

  /** The next 64 random bits. */
  nextWord(): bigint {
    shared.check(shared.c.logitkit_rng_next(this.address, shared.result));
    return shared.element(next, shared.result);
  }
}

/** @internal Any other object's address would be misread as a generator's. */
export function generator(rng: Rng): Rng {
  if (!(rng instanceof Rng)) throw new TypeError("rng must be an Rng");
  return rng;
}
