/** `logitkit_status`, in order. */
const CODES = [
  "OK",
  "BAD_POINTER",
  "OVERLAP",
  "NOT_READY",
  "BAD_SHAPE",
  "BAD_OPTION",
  "EMPTY",
  "TOO_MANY_ITEMS",
  "TOO_FEW_ITEMS",
  "BAD_VALUE",
  "TOO_SMALL",
  "BAD_TABLE",
  "NOT_FOUND",
  "IO",
  "BAD_LABELS",
  "INTERNAL",
] as const;

/** The kind of a {@link LogitkitError}. */
export type ErrorCode = (typeof CODES)[number];

/** @internal */
export const NOT_FOUND = CODES.indexOf("NOT_FOUND");

/** Input that the library refuses. The message names the index or the line at fault. */
export class LogitkitError extends Error {
  override readonly name = "LogitkitError";
  /** The kind of fault, for a program to test. */
  readonly code: ErrorCode;

  /** @internal */
  constructor(status: number, message: string) {
    super(message);
    this.code = CODES[status];
  }
}
