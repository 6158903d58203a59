// Frame labels. The places of fields are those of the structs in logitkit.h.

import { whole } from "./arguments.js";
import { expectType } from "./arrays.js";
import { STRUCT_BYTES, shared, utf8 } from "./engine.js";
import { NOT_FOUND } from "./error.js";
import { type Contents, type LabelOptions, formatTexts, toFields } from "./label-options.js";
import { Owner, releaser } from "./owner.js";

const { c, result } = shared;

/** The frames of one label. Neighbouring labels of the same class stay separate runs. */
export interface Run {
  /** The class of each of its frames. */
  classId: number;
  /** Its first frame, counted from the start of the utterance. */
  start: number;
  /** Its number of frames, at least 1. */
  frames: number;
}

/** One utterance. Its methods read from the labels, so those must not have been freed. */
export interface Utterance {
  /** Its key, decoded as UTF-8. */
  readonly key: string;
  /** Its key as the file has it, for other encodings. */
  readonly keyBytes: Uint8Array;
  /** Its number of frames, at least 1. */
  readonly frames: number;
  /** The class of each frame. */
  classes(): Uint32Array;
  /** Its labels, in order. Their classes are its target sequence for CTC. */
  runs(): Run[];
}

/**
 * One class id a frame for each utterance of a label file, in file order.
 *
 * @example new FrameLabels(mlfBytes, { states: stateListBytes }).get("dr1/sa1")?.classes()
 */
export class FrameLabels extends Owner {
  /** The number of utterances, at least 1. */
  readonly length: number;
  /** The number of frames in all utterances. */
  readonly totalFrames: number;
  /** The number of classes. Every class id is below it. */
  readonly dimension: number;
  /** With `dropShort`, the number of labels that were left out. */
  readonly dropped: number;
  /** With `skipBad`, the first fault of each utterance that was left out. */
  readonly skipped: readonly string[];
  /** What was read as written but is in doubt, such as class ids that differ from CNTK's. */
  readonly warnings: readonly string[];

  /** Reads HTK's files, TextGrid, CTM, Audacity's, xlabel or CNTK's binary form. A fault throws, with its line and column. */
  constructor(mlf: Contents, options: LabelOptions = {}) {
    super();
    const labels = load(mlf, options);
    this.own(labels, releaser("logitkit_labels_free", labels));

    shared.check(c.logitkit_labels_summary(labels, result));
    const [frames, dropped] = shared.read(result, new BigUint64Array(2));
    this.totalFrames = Number(frames);
    this.dropped = Number(dropped);
    this.length = shared.field(4);
    this.dimension = shared.field(5);
    this.skipped = messages("logitkit_labels_skipped", labels);
    this.warnings = messages("logitkit_labels_warning", labels);
  }

  /** The utterance with this key. */
  get(key: string | Uint8Array): Utterance | undefined {
    const bytes = toBytes(key, "key");
    const status = c.logitkit_labels_find(this.address, shared.lend(bytes), bytes.length, result);
    return found(status) ? this.utterance(shared.field()) : undefined;
  }

  /** The utterance at this place in file order. */
  utterance(index: number): Utterance | undefined {
    if (!found(c.logitkit_labels_utterance(this.address, whole(index, "index"), result))) {
      return undefined;
    }
    const [keyBytes, frames, runs] = [nameInResult(), shared.field(2), shared.field(3)];
    const copy = (name: string, count: number, fields: number) => {
      const to = shared.reserve(4 * fields * count);
      shared.check(c[name](this.address, index, to, count));
      return shared.read(to, new Uint32Array(fields * count));
    };
    return {
      key: utf8.decode(keyBytes),
      keyBytes,
      frames,
      classes: () => copy("logitkit_labels_classes", frames, 1),
      runs: () => {
        const fields = copy("logitkit_labels_runs", runs, 3);
        return Array.from({ length: runs }, (_, run) => ({
          classId: fields[3 * run],
          start: fields[3 * run + 1],
          frames: fields[3 * run + 2],
        }));
      },
    };
  }

  /** The name that the state list gives a class, decoded as UTF-8. */
  className(classId: number): string | undefined {
    const status = c.logitkit_labels_class_name(this.address, whole(classId, "classId"), result);
    return found(status) ? utf8.decode(nameInResult()) : undefined;
  }

  /** The utterances in file order. */
  *[Symbol.iterator](): IterableIterator<Utterance> {
    for (let index = 0; index < this.length; index++) yield this.utterance(index)!;
  }
}

function load(contents: Contents, { states, ...options }: LabelOptions): number {
  // A string is decoded already, which the mark says whatever the encoding of the other file.
  const marked = (text: Contents) =>
    typeof text === "string" && options.encoding !== undefined ? `\uFEFF${text}` : text;
  const mlf = toBytes(marked(contents), "mlf");
  const list = states === undefined ? new Uint8Array() : toBytes(marked(states), "states");
  const [frameFields, formatFields] = toFields(options);
  const texts = formatTexts(options);

  const spare = [list, ...texts].reduce((sum, bytes) => sum + bytes.length, 2 * STRUCT_BYTES);
  const text = shared.lend(mlf, spare);
  let free = shared.scratch + 2 * STRUCT_BYTES;
  const place = (bytes: Uint8Array) => shared.write(bytes, (free += bytes.length) - bytes.length);
  const names = states === undefined ? 0 : place(list);
  const pointers = texts.map((bytes) => (bytes.length === 0 ? 0 : place(bytes)));
  const format = shared.write(Uint32Array.of(...pointers, ...formatFields), shared.scratch);
  const struct = shared.write(Uint32Array.from(frameFields), format + STRUCT_BYTES);
  shared.check(
    c.logitkit_labels_read_as(text, mlf.length, names, list.length, format, struct, result),
  );
  return shared.field();
}

/** Every text that this function of logitkit.h has for the labels. */
function messages(name: string, labels: number): string[] {
  const texts: string[] = [];
  while (found(c[name](labels, texts.length, result))) texts.push(shared.text(shared.field()));
  return texts;
}

function toBytes(contents: Contents, name: string): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  expectType(contents, "Uint8Array", name);
  return contents;
}

function found(status: number): boolean {
  if (status !== NOT_FOUND) shared.check(status);
  return status !== NOT_FOUND;
}

/** The `logitkit_name` that the result starts with. */
function nameInResult(): Uint8Array {
  return shared.read(shared.field(0), new Uint8Array(shared.field(1)));
}
