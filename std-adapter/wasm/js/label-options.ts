import { choice, flag, noOtherOptions, whole } from "./arguments.js";

const TIME_UNITS = ["detect", "ticks", "frames", "seconds"] as const;
const KEY_RULES = ["path", "baseName", "verbatim"] as const;
const FORMATS = ["detect", "htk", "textgrid", "ctm", "tsv", "xlabel", "cntkBinary"] as const;

/** A file's contents. Bytes may be in any encoding that the reader knows. */
export type Contents = Uint8Array | ArrayBuffer | string;

/** What a label file does not say of itself. */
export interface LabelFormat {
  /** The file's name. It is the key of a file that has none, and if it ends in `.gz` the bytes are unzipped. */
  name?: string;
  /** The format. By default the content tells it. */
  format?: (typeof FORMATS)[number];
  /** The tier to take from a TextGrid. */
  tier?: string;
  /** The encoding of bytes, such as `gbk` or `shift_jis`. */
  encoding?: string;
  /** The times count samples, so many a second. */
  sampleRate?: number;
  /** End a label where the next one starts. */
  clipOverlaps?: boolean;
}

/** How label lines become frames. The default refuses anything doubtful. */
export interface LabelOptions extends LabelFormat {
  /** The state list. Without one, the field after each name is the class id. */
  states?: Contents;
  /** What times count. By default their size and form tell it, or else it is an error. */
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

/** @internal The texts that a `logitkit_label_format` points to, with their NULs. Empty for null. */
export function formatTexts(format: LabelFormat): Uint8Array[] {
  return (["name", "tier", "encoding"] as const).map((option) => {
    const text = format[option];
    if (text === undefined) return new Uint8Array();
    if (typeof text !== "string" || text.includes("\0")) {
      throw new TypeError(`${option} must be a string with no NUL, not ${text}`);
    }
    return new TextEncoder().encode(`${text}\0`);
  });
}

/** @internal A `logitkit_label_options`, then the rest of a `logitkit_label_format` after its pointers. */
export function toFields(options: Omit<LabelOptions, "states">): number[][] {
  const {
    name: _name,
    tier: _tier,
    encoding: _encoding,
    format = "detect",
    sampleRate,
    clipOverlaps = false,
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
  const frameFields = [
    flags.reduce((bits, set, place) => (set ? bits | (1 << place) : bits), 0),
    choice(timeUnit, "timeUnit", TIME_UNITS),
    choice(key, "key", KEY_RULES),
    framePeriod === undefined ? 0 : whole(framePeriod, "framePeriod", 1),
    dimension === undefined ? 0 : whole(dimension, "dimension", 1),
    whole(level, "level"),
    alternative === undefined ? 0 : whole(alternative, "alternative"),
    fillGaps === undefined ? 0 : whole(fillGaps, "fillGaps"),
  ];
  const formatFields = [
    choice(format, "format", FORMATS),
    sampleRate === undefined ? 0 : whole(sampleRate, "sampleRate", 1),
    Number(flag(clipOverlaps, "clipOverlaps")),
  ];
  return [frameFields, formatFields];
}
