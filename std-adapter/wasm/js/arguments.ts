// WebAssembly would wrap or round a wrong argument, and JavaScript ignores a misspelt option.

/** `value`, if it is a number. WebAssembly would take `null` or `""` for 0. */
export function real(value: number, name: string): number {
  if (typeof value !== "number") throw new TypeError(`${name} must be a number, not ${value}`);
  return value;
}

/** `value`, if it is true or false. */
export function flag(value: boolean, name: string): boolean {
  if (typeof value !== "boolean") throw new TypeError(`${name} must be a boolean, not ${value}`);
  return value;
}

/** `value`, if it is an integer that fits in 32 bits. */
export function whole(value: number, name: string, least = 0): number {
  if (value >>> 0 !== value || value < least) {
    throw new RangeError(`${name} must be an integer from ${least} to 4294967295, not ${value}`);
  }
  return value;
}

/** `value` as a bigint, if it is an integer that fits in 64 bits. */
export function word(value: bigint | number, name: string): bigint {
  const big = typeof value === "bigint" ? value : BigInt(real(value, name));
  if (BigInt.asUintN(64, big) !== big) {
    throw new RangeError(`${name} must be an integer from 0 to 2^64 - 1, not ${value}`);
  }
  return big;
}

/** The place of `value` among `choices`. */
export function choice<T>(value: T, name: string, choices: readonly T[]): number {
  const index = choices.indexOf(value);
  if (index < 0) throw new RangeError(`${name} must be one of ${choices.join(", ")}, not ${value}`);
  return index;
}

/** Refuses what is left of an options object once the known options are taken out. */
export function noOtherOptions(rest: object): void {
  const [unknown] = Object.keys(rest);
  if (unknown !== undefined) throw new TypeError(`there is no option ${unknown}`);
}
