import { choice, flag, noOtherOptions, whole } from "./arguments.js";

const TIME_UNITS = ["detect", "ticks", "frames", "seconds"] as const;
const KEY_RULES = ["path", "baseName", "verbatim"] as const;

/** A file's contents. Bytes may be in any encoding that the reader knows. */
export type Contents = Uint8Array | ArrayBuffer | string;

/** How label lines become frames. The default refuses anything doubtful. */
export interface LabelOptions {
  /** The state list. Without one, the field after each name is the class id. */
  states?: Contents;
  /** What times count. By default ticks of 100 ns, unless the file plainly counts frames. */
  timeUnit?: (typeof TIME_UNITS)[number];
  /** What a key keeps of its pattern. By default its path, less the extension. */
  key?: (typeof KEY_RULES)[number];
  /** The length of a frame in ticks: 100,000, or 10 ms, by default. */
  framePeriod?: number;
  /** The number of classes. By default the list's length, or else the largest id plus one. */
  dimension?: number;
  /** The level to take. A line's first name is level 0. */
  level?: number;
  /** The alternative to take, counted from 0. Without one, an N-best entry is an error. */
  alternative?: number;
  /** The class of the frames before the first label and between labels. */
  fillGaps?: number;
  /** Leave out faulty utterances and list them in `skipped`, rather than throw. */
  skipBad?: boolean;
  /** Leave out labels too short to get a frame, and count them in `dropped`. */
  dropShort?: boolean;
  /** Whether a backslash in a name starts an escape, as it does by default. */
  escapes?: boolean;
}

/** @internal The options as a `logitkit_label_options`. */
export function toStruct(options: Omit<LabelOptions, "states">): Uint32Array {
  const {
    timeUnit = "detect",
    key = "path",
    framePeriod,
    dimension,
    level = 0,
    alternative,
    fillGaps,
    skipBad = false,
    dropShort = false,
    escapes = true,
    ...rest
  } = options;
  noOtherOptions(rest);
  const flags = [
    flag(skipBad, "skipBad"),
    flag(dropShort, "dropShort"),
    fillGaps !== undefined,
    alternative !== undefined,
    !flag(escapes, "escapes"),
  ];
  return Uint32Array.of(
    flags.reduce((bits, set, place) => (set ? bits | (1 << place) : bits), 0),
    choice(timeUnit, "timeUnit", TIME_UNITS),
    choice(key, "key", KEY_RULES),
    framePeriod === undefined ? 0 : whole(framePeriod, "framePeriod", 1),
    dimension === undefined ? 0 : whole(dimension, "dimension", 1),
    whole(level, "level"),
    alternative === undefined ? 0 : whole(alternative, "alternative"),
    fillGaps === undefined ? 0 : whole(fillGaps, "fillGaps"),
  );
}
