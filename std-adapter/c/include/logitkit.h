// logitkit: softmax, argmax, weighted draws and HTK frame labels.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Rules for every function:
// - Inputs come first, then outputs. Lengths count elements, not bytes.
// - A pointer is null or valid for the length beside it. Null is an error, unless the length is 0
//   or the function says otherwise.
// - Outputs are written only on LOGITKIT_STATUS_OK, though a failed draw may use up a word.
// - Nothing unwinds into the caller.
// - An output overlaps nothing else that the call uses, unless the function says otherwise.
// - Any thread may call, while no other thread uses what the call writes.
//
// The bare library, for microcontrollers, lacks logitkit_labels_* and logitkit_last_error.

#ifndef LOGITKIT_H
#define LOGITKIT_H

// Made by `make header` from the Rust source: edit that instead.

#include <stddef.h>
#include <stdint.h>

// `float`.
#define LOGITKIT_TYPE_F32 1

// `double`.
#define LOGITKIT_TYPE_F64 2

// IEEE half floats, as `_Float16` or as their bits in `uint16_t`.
#define LOGITKIT_TYPE_F16 3

// bfloat16, as `__bf16` or as its bits in `uint16_t`.
#define LOGITKIT_TYPE_BF16 4

// `int8_t`. The integers are for argmax, argmin, top-k and ranks.
#define LOGITKIT_TYPE_I8 5

// `uint8_t`.
#define LOGITKIT_TYPE_U8 6

// `int16_t`.
#define LOGITKIT_TYPE_I16 7

// `int32_t`.
#define LOGITKIT_TYPE_I32 8

// The file's content tells its format.
#define LOGITKIT_FORMAT_DETECT 0

// A master label file, or a plain label file.
#define LOGITKIT_FORMAT_HTK 1

// Praat's TextGrid, long or short.
#define LOGITKIT_FORMAT_TEXTGRID 2

// NIST's CTM.
#define LOGITKIT_FORMAT_CTM 3

// A start and an end in seconds, then a name, as Audacity writes.
#define LOGITKIT_FORMAT_TSV 4

// ESPS xlabel.
#define LOGITKIT_FORMAT_XLABEL 5

// CNTK's binary form.
#define LOGITKIT_FORMAT_CNTK_BINARY 6

// Leave out faulty utterances and list them, rather than fail.
#define LOGITKIT_LABELS_SKIP_BAD 1

// Leave out labels too short to get a frame, and count them.
#define LOGITKIT_LABELS_DROP_SHORT 2

// Give `gap_class` to the frames before the first label and between labels.
#define LOGITKIT_LABELS_FILL_GAPS 4

// Take `alternative` from N-best entries, which are otherwise an error.
#define LOGITKIT_LABELS_TAKE_ALTERNATIVE 8

// A backslash in a name is itself, as in X-SAMPA.
#define LOGITKIT_LABELS_NO_ESCAPES 16

// The size and form of the times tell their unit. If they cannot, that is an error.
#define LOGITKIT_TIME_DETECT 0

// Times are ticks of 100 ns.
#define LOGITKIT_TIME_TICKS 1

// Times are frame numbers.
#define LOGITKIT_TIME_FRAMES 2

// Times are seconds.
#define LOGITKIT_TIME_SECONDS 3

// A key is its pattern without the extension and a leading wildcard directory.
#define LOGITKIT_KEY_PATH 0

// A key is its pattern without the extension and any directory.
#define LOGITKIT_KEY_BASE_NAME 1

// A key is its pattern as it stands.
#define LOGITKIT_KEY_VERBATIM 2

// What a call returns. After a failure its outputs are as they were.
enum logitkit_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call did its work.
  LOGITKIT_STATUS_OK = 0,
  // A pointer is null or misaligned, or no buffer can have the length beside it.
  LOGITKIT_STATUS_BAD_POINTER = 1,
  // Two buffers overlap that must not.
  LOGITKIT_STATUS_OVERLAP = 2,
  // A table, a sampler or a generator is zeroed, and was never set up.
  LOGITKIT_STATUS_NOT_READY = 3,
  // The width is 0, the scores end within a row, a buffer has the wrong length, or an axis, a
  // stride, a bias or a causal mask does not fit the rows.
  LOGITKIT_STATUS_BAD_SHAPE = 4,
  // A temperature, a scale or another option is out of its range.
  LOGITKIT_STATUS_BAD_OPTION = 5,
  // There are no items.
  LOGITKIT_STATUS_EMPTY = 6,
  // There are more than `UINT32_MAX` items.
  LOGITKIT_STATUS_TOO_MANY_ITEMS = 7,
  // Too few items can be drawn: the others have weight 0, or logit -inf.
  LOGITKIT_STATUS_TOO_FEW_ITEMS = 8,
  // A weight is negative, infinite or NaN, a logit is NaN, or a label is not below the width.
  LOGITKIT_STATUS_BAD_VALUE = 9,
  // Storage, scratch or an output is too short.
  LOGITKIT_STATUS_TOO_SMALL = 10,
  // A stored table is damaged.
  LOGITKIT_STATUS_BAD_TABLE = 11,
  // No item has this key or index.
  LOGITKIT_STATUS_NOT_FOUND = 12,
  // A file cannot be read.
  LOGITKIT_STATUS_IO = 13,
  // A label file or a state list is faulty.
  LOGITKIT_STATUS_BAD_LABELS = 14,
  // A bug in logitkit stopped the call.
  LOGITKIT_STATUS_INTERNAL = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum logitkit_status logitkit_status;
#else
typedef int32_t logitkit_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One class id a frame for each utterance of a label file. Threads can share it.
typedef struct logitkit_labels logitkit_labels;

// How scores lie in rows, and what to apply to them. A row is the scores of one decision.
//
// Start from `logitkit_rows_init`, then set what you need. Later versions add fields at the end.
typedef struct logitkit_rows {
  // The struct's size, which tells the library what fields it has.
  size_t size;
  // That of the scores: one of `LOGITKIT_TYPE_*`.
  uint32_t score_type;
  // That of probabilities, their logarithms and gradients: `score_type` or, for half floats,
  // `LOGITKIT_TYPE_F32`. 0 means `score_type`.
  uint32_t out_type;
  // That of the bias: any float type. 0 means `score_type`.
  uint32_t bias_type;
  // The scores in a row of a row-major matrix. With `dims` it is 0.
  size_t width;
  // The dimensions of a row-major array, in place of `width`.
  const size_t *dims;
  size_t dims_len;
  // Which of `dims` a row lies along: 1 for the classes of an NCHW image. The rows are in the
  // order of the other axes.
  size_t axis;
  // Unless 0, rows start this far apart, in the scores and in an output of as many. Lengths count
  // the gaps, which are neither read nor written. The last row needs none after it.
  size_t stride;
  // Unless 0, row `r` of each block of this many sees the first `width - causal + r + 1` scores.
  size_t causal;
  // Unless null, is added after the temperature, and repeated: one row for all, or one mask for
  // every head. It has no gaps.
  const void *bias;
  size_t bias_len;
  // Divides the scores. From 1e-30 to 1e30.
  double temperature;
} logitkit_rows;

// Private to the library. Zeroed, it stands for a struct that is not set up yet.
typedef struct logitkit_state {
  uint64_t words[8];
} logitkit_state;

// A source of random words. It needs no freeing, and a copy carries on from the same place.
typedef struct logitkit_rng {
  struct logitkit_state state;
} logitkit_rng;

// Draws indices in proportion to fixed weights, in constant time.
//
// It points at the caller's slots, which must outlive it, and needs no freeing. Threads can share
// one. A weight of 0 is never drawn, and a seed gives the same draws on every target.
typedef struct logitkit_alias_table {
  struct logitkit_state state;
} logitkit_alias_table;

// Draws distinct indices in proportion to fixed weights: sampling without replacement.
//
// It points at the caller's storage, which must outlive it, and needs no freeing. A draw writes
// to that storage, so each thread needs its own.
typedef struct logitkit_distinct_table {
  struct logitkit_state state;
} logitkit_distinct_table;

// Draws an index from logits, with temperature, top-k, top-p and min-p.
//
// It points at the caller's scratch, which must outlive it, and needs no freeing. A draw writes
// to that scratch, so each thread needs its own.
typedef struct logitkit_logit_sampler {
  struct logitkit_state state;
} logitkit_logit_sampler;

// What to add to one token's logit: a finite number, or -inf to ban it.
typedef struct logitkit_bias {
  uint32_t token;
  float value;
} logitkit_bias;

// The settings of one step. Start from `logitkit_step_defaults`, which changes no logit.
//
// The bias, the penalties and the mask come first, and then the four filters in their order here.
typedef struct logitkit_step {
  // Divides the logits. 0 draws the best every time.
  float temperature;
  // Keeps this many of the best. 0 keeps all.
  size_t top_k;
  // Keeps the fewest of the best that have this share of what is left.
  float top_p;
  // Keeps those at least this times as likely as the best.
  float min_p;
  // Unless 0, `top_k` also keeps all that equal the k-th best, as in transformers and vLLM.
  uint32_t keep_ties;
  // Unless 0, the temperature comes after the filters, as in llama.cpp.
  uint32_t temperature_last;
  // Unless 0, `min_p` comes before `top_k`, as in vLLM.
  uint32_t min_p_first;
  // Divides a seen token's positive logit, and multiplies its negative one.
  float repetition_penalty;
  // Is subtracted once from a seen token's logit.
  float presence_penalty;
  // Is subtracted once for each sighting.
  float frequency_penalty;
  // Only so many of the history's last tokens count. `SIZE_MAX` is all.
  size_t penalty_window;
  const struct logitkit_bias *bias;
  size_t bias_len;
  // The tokens so far, oldest first.
  const uint32_t *history;
  size_t history_len;
  // Tokens that count for the repetition penalty alone.
  const uint32_t *prompt;
  size_t prompt_len;
  // Bit `i % 32` of word `i / 32` is set if token `i` is allowed. Null allows all.
  const uint32_t *allowed;
  size_t allowed_len;
} logitkit_step;

// One step's distribution over the tokens, to draw from or to look at.
//
// It points at the caller's logits and scratch, which must stay as they are while it is in use. It
// needs no freeing. A draw writes to the scratch.
typedef struct logitkit_survivors {
  struct logitkit_state state[2];
} logitkit_survivors;

// A token, with its log-probability after the edits and before the temperature and the filters.
typedef struct logitkit_draw {
  size_t token;
  float log_probability;
  // How many top tokens were written. None is masked, so they may be fewer than were asked for.
  size_t top_len;
} logitkit_draw;

// How label lines become frames. Zeroed, it is the default, which refuses anything doubtful.
typedef struct logitkit_label_options {
  // `LOGITKIT_LABELS_*`, joined with `|`.
  uint32_t flags;
  // One of `LOGITKIT_TIME_*`.
  uint32_t time_unit;
  // One of `LOGITKIT_KEY_*`.
  uint32_t key_rule;
  // The length of a frame in ticks of 100 ns. 0 means 100,000, or 10 ms.
  uint32_t frame_period;
  // The number of classes. 0 means the state list's length, or else the largest id plus one.
  uint32_t dimension;
  // The level to take. A line's first name is level 0.
  uint32_t level;
  // With `LOGITKIT_LABELS_TAKE_ALTERNATIVE`, which one, counted from 0.
  uint32_t alternative;
  // With `LOGITKIT_LABELS_FILL_GAPS`, the class of the gaps.
  uint32_t gap_class;
} logitkit_label_options;

// What a label file does not say of itself. Any field may be 0 or null.
typedef struct logitkit_label_format {
  // For bytes, the name of their file, in place of `mlf`. It is in errors, it is the key of a
  // file that has none, and if it ends in `.gz` the bytes are unzipped.
  const char *name;
  // The tier to take from a TextGrid, in UTF-8.
  const char *tier;
  // The encoding of the contents, such as `gbk` or `shift_jis`. Names and keys are then UTF-8.
  const char *encoding;
  // One of `LOGITKIT_FORMAT_*`.
  uint32_t format;
  // The times count samples, so many a second. It needs `LOGITKIT_TIME_DETECT`.
  uint32_t sample_rate;
  // If not 0, a label ends where the next one starts.
  uint32_t clip_overlaps;
} logitkit_label_format;

// What a load gave.
typedef struct logitkit_label_summary {
  // The number of frames in all utterances.
  uint64_t frames;
  // The number of labels that `LOGITKIT_LABELS_DROP_SHORT` left out.
  uint64_t dropped;
  // The number of utterances, at least 1.
  size_t utterances;
  // The number of classes. Every class id is below it.
  size_t dimension;
  // The number of utterances that `LOGITKIT_LABELS_SKIP_BAD` left out.
  size_t skipped;
} logitkit_label_summary;

// Bytes that the labels own, in the file's encoding, with no terminator: print them with `%.*s`.
typedef struct logitkit_name {
  // The first byte.
  const char *bytes;
  // The number of bytes.
  size_t len;
} logitkit_name;

// One utterance.
typedef struct logitkit_utterance {
  // Its key.
  struct logitkit_name key;
  // Its number of frames, at least 1.
  size_t frames;
  // Its number of labels, at least 1.
  size_t runs;
} logitkit_utterance;

// The frames of one label. Neighbouring labels of the same class stay separate runs.
typedef struct logitkit_run {
  // The class of each of its frames.
  uint32_t class_id;
  // Its first frame, counted from the start of the utterance.
  uint32_t start;
  // Its number of frames, at least 1.
  uint32_t frames;
} logitkit_run;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The vector instructions in use: "avx512", "avx2" or "portable".
const char *logitkit_backend_name(void);

// A fixed sentence for a status. Never null.
const char *logitkit_status_message(int32_t status);

// Why this thread's latest failed call failed, with the index or the file and line at fault.
//
// Never null. The text lasts until the thread's next failure.
const char *logitkit_last_error(void);

// Writes the softmax of `scores / temperature` to `out`, which may be `scores` itself.
//
// The temperature is from 1e-30 to 1e30, and 1 for the plain softmax. A score of -inf gets
// exactly 0, scores of +inf share the whole, and one NaN makes every result NaN.
logitkit_status logitkit_softmax_f32(const float *scores,
                                     size_t len,
                                     float temperature,
                                     float *out);

// `logitkit_softmax_f32` for `double`.
logitkit_status logitkit_softmax_f64(const double *scores,
                                     size_t len,
                                     double temperature,
                                     double *out);

// Like `logitkit_softmax_f32`, but writes the logarithms of the probabilities.
logitkit_status logitkit_log_softmax_f32(const float *scores,
                                         size_t len,
                                         float temperature,
                                         float *out);

// `logitkit_log_softmax_f32` for `double`.
logitkit_status logitkit_log_softmax_f64(const double *scores,
                                         size_t len,
                                         double temperature,
                                         double *out);

// The logarithm of the sum of e to each score, without overflow. It is -inf for no scores.
logitkit_status logitkit_logsumexp_f32(const float *scores, size_t len, float *out);

// `logitkit_logsumexp_f32` for `double`.
logitkit_status logitkit_logsumexp_f64(const double *scores, size_t len, double *out);

// The logsumexp of two scores.
float logitkit_logaddexp_f32(float a, float b);

// `logitkit_logaddexp_f32` for `double`.
double logitkit_logaddexp_f64(double a, double b);

// The logsumexp of each pair, in the vectors. `a`, `b` and `out` have `len` each.
logitkit_status logitkit_logaddexp_into_f32(const float *a, const float *b, size_t len, float *out);

// `logitkit_logaddexp_into_f32` for `double`.
logitkit_status logitkit_logaddexp_into_f64(const double *a,
                                            const double *b,
                                            size_t len,
                                            double *out);

// The softmax of each row of a row-major matrix: `len` scores in all, `width` a row.
logitkit_status logitkit_rows_softmax_f32(const float *scores,
                                          size_t len,
                                          size_t width,
                                          float temperature,
                                          float *out);

// `logitkit_rows_softmax_f32` for `double`.
logitkit_status logitkit_rows_softmax_f64(const double *scores,
                                          size_t len,
                                          size_t width,
                                          double temperature,
                                          double *out);

// The log-softmax of each row.
logitkit_status logitkit_rows_log_softmax_f32(const float *scores,
                                              size_t len,
                                              size_t width,
                                              float temperature,
                                              float *out);

// `logitkit_rows_log_softmax_f32` for `double`.
logitkit_status logitkit_rows_log_softmax_f64(const double *scores,
                                              size_t len,
                                              size_t width,
                                              double temperature,
                                              double *out);

// The logsumexp of each row. `out_len` is the number of rows.
logitkit_status logitkit_rows_logsumexp_f32(const float *scores,
                                            size_t len,
                                            size_t width,
                                            float *out,
                                            size_t out_len);

// `logitkit_rows_logsumexp_f32` for `double`.
logitkit_status logitkit_rows_logsumexp_f64(const double *scores,
                                            size_t len,
                                            size_t width,
                                            double *out,
                                            size_t out_len);

// Turns quantised logits into quantised probabilities in `out`, which may be `scores` itself.
//
// `scale` is that of the logits, whose zero point does not matter. A result `q` stands for
// `(q + 128) / 256`, as in TensorFlow Lite. No floating point is spent on a score.
logitkit_status logitkit_softmax_i8(const int8_t *scores, size_t len, float scale, int8_t *out);

// `logitkit_softmax_i8` of each row of a row-major matrix.
logitkit_status logitkit_rows_softmax_i8(const int8_t *scores,
                                         size_t len,
                                         size_t width,
                                         float scale,
                                         int8_t *out);

// The index of the first NaN, or else of the first greatest score. No scores is an error.
logitkit_status logitkit_argmax_f32(const float *scores, size_t len, size_t *index);

// `logitkit_argmax_f32` for `double`.
logitkit_status logitkit_argmax_f64(const double *scores, size_t len, size_t *index);

// `logitkit_argmax_f32` for `int8_t`.
logitkit_status logitkit_argmax_i8(const int8_t *scores, size_t len, size_t *index);

// `logitkit_argmax_f32` for `uint8_t`.
logitkit_status logitkit_argmax_u8(const uint8_t *scores, size_t len, size_t *index);

// `logitkit_argmax_f32` for `int16_t`.
logitkit_status logitkit_argmax_i16(const int16_t *scores, size_t len, size_t *index);

// `logitkit_argmax_f32` for `int32_t`.
logitkit_status logitkit_argmax_i32(const int32_t *scores, size_t len, size_t *index);

// The index of the first NaN, or else of the first least score. No scores is an error.
logitkit_status logitkit_argmin_f32(const float *scores, size_t len, size_t *index);

// `logitkit_argmin_f32` for `double`.
logitkit_status logitkit_argmin_f64(const double *scores, size_t len, size_t *index);

// `logitkit_argmin_f32` for `int8_t`.
logitkit_status logitkit_argmin_i8(const int8_t *scores, size_t len, size_t *index);

// `logitkit_argmin_f32` for `uint8_t`.
logitkit_status logitkit_argmin_u8(const uint8_t *scores, size_t len, size_t *index);

// `logitkit_argmin_f32` for `int16_t`.
logitkit_status logitkit_argmin_i16(const int16_t *scores, size_t len, size_t *index);

// `logitkit_argmin_f32` for `int32_t`.
logitkit_status logitkit_argmin_i32(const int32_t *scores, size_t len, size_t *index);

// The argmax of each row of a row-major matrix. `indices_len` is the number of rows.
logitkit_status logitkit_rows_argmax_f32(const float *scores,
                                         size_t len,
                                         size_t width,
                                         size_t *indices,
                                         size_t indices_len);

// `logitkit_rows_argmax_f32` for `double`.
logitkit_status logitkit_rows_argmax_f64(const double *scores,
                                         size_t len,
                                         size_t width,
                                         size_t *indices,
                                         size_t indices_len);

// `logitkit_rows_argmax_f32` for `int8_t`.
logitkit_status logitkit_rows_argmax_i8(const int8_t *scores,
                                        size_t len,
                                        size_t width,
                                        size_t *indices,
                                        size_t indices_len);

// `logitkit_rows_argmax_f32` for `uint8_t`.
logitkit_status logitkit_rows_argmax_u8(const uint8_t *scores,
                                        size_t len,
                                        size_t width,
                                        size_t *indices,
                                        size_t indices_len);

// `logitkit_rows_argmax_f32` for `int16_t`.
logitkit_status logitkit_rows_argmax_i16(const int16_t *scores,
                                         size_t len,
                                         size_t width,
                                         size_t *indices,
                                         size_t indices_len);

// `logitkit_rows_argmax_f32` for `int32_t`.
logitkit_status logitkit_rows_argmax_i32(const int32_t *scores,
                                         size_t len,
                                         size_t width,
                                         size_t *indices,
                                         size_t indices_len);

// Writes the indices of the `k` best scores, best first, or of all if `len` is less than `k`.
//
// NaN counts as the best, and of equal scores the first wins.
logitkit_status logitkit_top_k_f32(const float *scores, size_t len, size_t *indices, size_t k);

// `logitkit_top_k_f32` for `double`.
logitkit_status logitkit_top_k_f64(const double *scores, size_t len, size_t *indices, size_t k);

// Describes a plain matrix at temperature 1. `rows_size` is `sizeof *rows`.
logitkit_status logitkit_rows_init(uint32_t score_type,
                                   size_t width,
                                   struct logitkit_rows *rows,
                                   size_t rows_size);

// How many rows `len` scores make.
logitkit_status logitkit_rows_count(const struct logitkit_rows *rows, size_t len, size_t *count);

// The softmax of each row. `out` has `len` of `out_type`. If that is `score_type`, it may be `scores`.
logitkit_status logitkit_rows_softmax(const struct logitkit_rows *rows,
                                      const void *scores,
                                      size_t len,
                                      void *out);

// Like `logitkit_rows_softmax`, but writes the logarithms of the probabilities.
logitkit_status logitkit_rows_log_softmax(const struct logitkit_rows *rows,
                                          const void *scores,
                                          size_t len,
                                          void *out);

// The logsumexp of each row. The sums are `double` for scores of that type, and else `float`.
logitkit_status logitkit_rows_logsumexp(const struct logitkit_rows *rows,
                                        const void *scores,
                                        size_t len,
                                        void *sums,
                                        size_t sums_len);

// Each row's loss: the log-softmax at its label, negated. Its type is that of a logsumexp.
//
// A label of `UINT32_MAX` is ignored, with a loss of 0. Any other must be below the width.
logitkit_status logitkit_rows_cross_entropy(const struct logitkit_rows *rows,
                                            const void *scores,
                                            size_t len,
                                            const uint32_t *labels,
                                            size_t labels_len,
                                            void *losses,
                                            size_t losses_len);

// `logitkit_rows_cross_entropy`, and its gradient in `len` of `out_type`: softmax less 1 at the
// label, over the temperature. That of an ignored row is 0.
logitkit_status logitkit_rows_cross_entropy_with_gradient(const struct logitkit_rows *rows,
                                                          const void *scores,
                                                          size_t len,
                                                          const uint32_t *labels,
                                                          size_t labels_len,
                                                          void *losses,
                                                          size_t losses_len,
                                                          void *gradient);

// The argmax of each row.
logitkit_status logitkit_rows_argmax(const struct logitkit_rows *rows,
                                     const void *scores,
                                     size_t len,
                                     size_t *indices,
                                     size_t indices_len);

// The argmin of the scores that each row sees.
logitkit_status logitkit_rows_argmin(const struct logitkit_rows *rows,
                                     const void *scores,
                                     size_t len,
                                     size_t *indices,
                                     size_t indices_len);

// The indices of each row's `k` best scores, best first, row after row. `k` is at most the width.
logitkit_status logitkit_rows_top_k(const struct logitkit_rows *rows,
                                    const void *scores,
                                    size_t len,
                                    size_t k,
                                    size_t *indices,
                                    size_t indices_len);

// The place of each row's label in the order of `logitkit_rows_top_k`, from 0.
//
// A label of `UINT32_MAX` is ignored, with a rank of `SIZE_MAX`. Any other must be below the width.
logitkit_status logitkit_rows_rank_of(const struct logitkit_rows *rows,
                                      const void *scores,
                                      size_t len,
                                      const uint32_t *labels,
                                      size_t labels_len,
                                      size_t *ranks,
                                      size_t ranks_len);

// Sets up the built-in xoshiro256++. The words are those of Rust's `seed_from_u64`.
logitkit_status logitkit_rng_from_seed(uint64_t seed, struct logitkit_rng *rng);

// Sets up the caller's generator: `next(context)` returns 64 uniformly random bits.
//
// `next` must not throw or `longjmp`, nor touch the arguments of the call that runs it.
logitkit_status logitkit_rng_from_callback(uint64_t (*next)(void *context),
                                           void *context,
                                           struct logitkit_rng *rng);

// The next word.
logitkit_status logitkit_rng_next(struct logitkit_rng *rng, uint64_t *word);

// Builds the table of `weights` in `slots`, of which it needs `len`. Call it again to rebuild.
//
// Weights are finite and not negative, and one at least is above 0.
logitkit_status logitkit_alias_build_f32(const float *weights,
                                         size_t len,
                                         uint64_t *slots,
                                         size_t slots_len,
                                         struct logitkit_alias_table *table);

// `logitkit_alias_build_f32` for `double`.
logitkit_status logitkit_alias_build_f64(const double *weights,
                                         size_t len,
                                         uint64_t *slots,
                                         size_t slots_len,
                                         struct logitkit_alias_table *table);

// `logitkit_alias_build_f32` for `uint32_t`.
logitkit_status logitkit_alias_build_u32(const uint32_t *weights,
                                         size_t len,
                                         uint64_t *slots,
                                         size_t slots_len,
                                         struct logitkit_alias_table *table);

// `logitkit_alias_build_f32` for `uint64_t`.
logitkit_status logitkit_alias_build_u64(const uint64_t *weights,
                                         size_t len,
                                         uint64_t *slots,
                                         size_t slots_len,
                                         struct logitkit_alias_table *table);

// Builds the table of the softmax of `logits`.
logitkit_status logitkit_alias_build_from_logits(const float *logits,
                                                 size_t len,
                                                 uint64_t *slots,
                                                 size_t slots_len,
                                                 struct logitkit_alias_table *table);

// Checks and borrows the `len` slots of a table that was built earlier. They may be in flash.
logitkit_status logitkit_alias_from_slots(const uint64_t *slots,
                                          size_t len,
                                          struct logitkit_alias_table *table);

// The index that `word` draws. The high bits matter most, so shift a 32-bit number up by 32.
logitkit_status logitkit_alias_pick(const struct logitkit_alias_table *table,
                                    uint64_t word,
                                    size_t *index);

// Draws an index, with one word from `rng`.
logitkit_status logitkit_alias_sample(const struct logitkit_alias_table *table,
                                      struct logitkit_rng *rng,
                                      size_t *index);

// Fills `draws` with what repeated calls of `logitkit_alias_sample` would give, but faster.
logitkit_status logitkit_alias_fill(const struct logitkit_alias_table *table,
                                    struct logitkit_rng *rng,
                                    uint32_t *draws,
                                    size_t len);

// Writes the probability of each item. `out` is as long as the weights were, or longer.
logitkit_status logitkit_alias_probabilities(const struct logitkit_alias_table *table,
                                             double *out,
                                             size_t out_len);

// How many `double` of storage a table of so many items needs: about 8 for every 7.
size_t logitkit_distinct_storage_len(size_t items);

// Builds the table of `weights` in `storage`. Call it again to rebuild.
logitkit_status logitkit_distinct_build_f32(const float *weights,
                                            size_t len,
                                            double *storage,
                                            size_t storage_len,
                                            struct logitkit_distinct_table *table);

// `logitkit_distinct_build_f32` for `double`.
logitkit_status logitkit_distinct_build_f64(const double *weights,
                                            size_t len,
                                            double *storage,
                                            size_t storage_len,
                                            struct logitkit_distinct_table *table);

// `logitkit_distinct_build_f32` for `uint32_t`.
logitkit_status logitkit_distinct_build_u32(const uint32_t *weights,
                                            size_t len,
                                            double *storage,
                                            size_t storage_len,
                                            struct logitkit_distinct_table *table);

// `logitkit_distinct_build_f32` for `uint64_t`.
logitkit_status logitkit_distinct_build_u64(const uint64_t *weights,
                                            size_t len,
                                            double *storage,
                                            size_t storage_len,
                                            struct logitkit_distinct_table *table);

// Fills `draws` with distinct indices, in the order drawn. The next call starts afresh.
logitkit_status logitkit_distinct_fill(struct logitkit_distinct_table *table,
                                       struct logitkit_rng *rng,
                                       uint32_t *draws,
                                       size_t len);

// How many `float` of scratch a draw from so many logits needs: twice as many.
size_t logitkit_logits_scratch_len(size_t logits);

// Sets a sampler up. The steps apply in this order:
//
// - `temperature` divides the logits. 1 changes nothing, and 0 draws the best every time.
// - `top_k` keeps that many of the best. 0 keeps all.
// - `top_p` keeps the fewest of the best that have this share of what is left. 1 keeps all.
// - `min_p` keeps those at least this times as likely as the best. 0 keeps all.
logitkit_status logitkit_logits_init(float temperature,
                                     size_t top_k,
                                     float top_p,
                                     float min_p,
                                     float *scratch,
                                     size_t scratch_len,
                                     struct logitkit_logit_sampler *sampler);

// The index that `word` draws from `logits`. A NaN, or nothing but -inf, is an error.
logitkit_status logitkit_logits_pick(struct logitkit_logit_sampler *sampler,
                                     const float *logits,
                                     size_t len,
                                     uint64_t word,
                                     size_t *index);

// Draws an index from `logits`, with one word from `rng`.
logitkit_status logitkit_logits_sample(struct logitkit_logit_sampler *sampler,
                                       const float *logits,
                                       size_t len,
                                       struct logitkit_rng *rng,
                                       size_t *index);

// Writes the `len` probabilities that draws follow: 0 where a logit is filtered out.
logitkit_status logitkit_logits_probabilities(struct logitkit_logit_sampler *sampler,
                                              const float *logits,
                                              size_t len,
                                              float *out);

// The index that `word` draws in proportion to `weights`, in O(n) time and with no table.
logitkit_status logitkit_weights_pick_f32(const float *weights,
                                          size_t len,
                                          uint64_t word,
                                          size_t *index);

// `logitkit_weights_pick_f32` for `double`.
logitkit_status logitkit_weights_pick_f64(const double *weights,
                                          size_t len,
                                          uint64_t word,
                                          size_t *index);

// `logitkit_weights_pick_f32` for `uint32_t`.
logitkit_status logitkit_weights_pick_u32(const uint32_t *weights,
                                          size_t len,
                                          uint64_t word,
                                          size_t *index);

// `logitkit_weights_pick_f32` for `uint64_t`.
logitkit_status logitkit_weights_pick_u64(const uint64_t *weights,
                                          size_t len,
                                          uint64_t word,
                                          size_t *index);

// Checks a `token` that was drawn from the probabilities `draft`, so that `outcome` follows
// `target`. That is `token` if it is accepted, and otherwise the other token that replaces it.
logitkit_status logitkit_speculative_pick(size_t token,
                                          const float *draft,
                                          size_t draft_len,
                                          const float *target,
                                          size_t target_len,
                                          uint64_t word,
                                          size_t *outcome);

// Writes the settings that draw from the plain softmax.
logitkit_status logitkit_step_defaults(struct logitkit_step *step);

// How many `float` of scratch a step on so many logits needs: three times as many.
size_t logitkit_step_scratch_len(size_t logits);

// Checks the settings for so many logits, as every use of them does.
logitkit_status logitkit_step_check(const struct logitkit_step *step, size_t logits);

// Applies a step's edits and filters to `logits`, which are only read.
// A failure may have written to the scratch, so it also ends the earlier `survivors`.
logitkit_status logitkit_survivors_find_f32(const struct logitkit_step *step,
                                            const float *logits,
                                            size_t len,
                                            float *scratch,
                                            size_t scratch_len,
                                            struct logitkit_survivors *survivors);

// `logitkit_survivors_find_f32` for the bits of IEEE half floats.
logitkit_status logitkit_survivors_find_f16(const struct logitkit_step *step,
                                            const uint16_t *logits,
                                            size_t len,
                                            float *scratch,
                                            size_t scratch_len,
                                            struct logitkit_survivors *survivors);

// `logitkit_survivors_find_f32` for the bits of bfloat16.
logitkit_status logitkit_survivors_find_bf16(const struct logitkit_step *step,
                                             const uint16_t *logits,
                                             size_t len,
                                             float *scratch,
                                             size_t scratch_len,
                                             struct logitkit_survivors *survivors);

// The token that `word` draws. `logitkit_rng_next` gives a word.
logitkit_status logitkit_survivors_pick(struct logitkit_survivors *survivors,
                                        uint64_t word,
                                        size_t *token);

// `logitkit_survivors_pick` with log-probabilities, and up to `top_n` of the likeliest tokens.
logitkit_status logitkit_survivors_draw(struct logitkit_survivors *survivors,
                                        uint64_t word,
                                        size_t *top_tokens,
                                        float *top_log_probabilities,
                                        size_t top_n,
                                        struct logitkit_draw *draw);

// How many tokens survive.
logitkit_status logitkit_survivors_count(struct logitkit_survivors *survivors, size_t *count);

// Writes up to `len` survivors and their probabilities, best first, and how many it wrote.
logitkit_status logitkit_survivors_list(struct logitkit_survivors *survivors,
                                        size_t *tokens,
                                        float *probabilities,
                                        size_t len,
                                        size_t *count);

// Writes every token's probability: 0 where it did not survive.
logitkit_status logitkit_survivors_probabilities(struct logitkit_survivors *survivors,
                                                 float *out,
                                                 size_t len);

// Loads a label file in any format, gzipped if its name ends in `.gz`, or a folder of them.
//
// With a null `state_list_path`, the field after each name is the class id. `options` may be
// null too. Paths are UTF-8, or on Unix any bytes. Free the result with `logitkit_labels_free`.
logitkit_status logitkit_labels_open(const char *mlf_path,
                                     const char *state_list_path,
                                     const struct logitkit_label_options *options,
                                     struct logitkit_labels **labels);

// Like `logitkit_labels_open`, with what the file does not say of itself. `format` may be null.
logitkit_status logitkit_labels_open_as(const char *mlf_path,
                                        const char *state_list_path,
                                        const struct logitkit_label_format *format,
                                        const struct logitkit_label_options *options,
                                        struct logitkit_labels **labels);

// Like `logitkit_labels_open`, from the files' bytes, which it does not keep.
logitkit_status logitkit_labels_read(const char *mlf,
                                     size_t mlf_len,
                                     const char *state_list,
                                     size_t state_list_len,
                                     const struct logitkit_label_options *options,
                                     struct logitkit_labels **labels);

// Like `logitkit_labels_read`, with what the file does not say of itself. `format` may be null.
logitkit_status logitkit_labels_read_as(const char *mlf,
                                        size_t mlf_len,
                                        const char *state_list,
                                        size_t state_list_len,
                                        const struct logitkit_label_format *format,
                                        const struct logitkit_label_options *options,
                                        struct logitkit_labels **labels);

// Frees the labels, and every text that came from them. Null is allowed.
void logitkit_labels_free(struct logitkit_labels *labels);

// Counts what was loaded and what was left out.
logitkit_status logitkit_labels_summary(const struct logitkit_labels *labels,
                                        struct logitkit_label_summary *summary);

// The place in file order of the utterance with this key.
logitkit_status logitkit_labels_find(const struct logitkit_labels *labels,
                                     const char *key,
                                     size_t key_len,
                                     size_t *index);

// The key and the lengths of the utterance at `index`.
logitkit_status logitkit_labels_utterance(const struct logitkit_labels *labels,
                                          size_t index,
                                          struct logitkit_utterance *utterance);

// Writes the class of each frame of the utterance at `index`. `classes` may be longer than that.
logitkit_status logitkit_labels_classes(const struct logitkit_labels *labels,
                                        size_t index,
                                        uint32_t *classes,
                                        size_t classes_len);

// Writes the labels of the utterance at `index`. Their classes are its target sequence for CTC.
logitkit_status logitkit_labels_runs(const struct logitkit_labels *labels,
                                     size_t index,
                                     struct logitkit_run *runs,
                                     size_t runs_len);

// The name that the state list gives a class.
logitkit_status logitkit_labels_class_name(const struct logitkit_labels *labels,
                                           uint32_t class_id,
                                           struct logitkit_name *name);

// Why an utterance was left out, for `index` below the summary's `skipped`. The labels own the text.
logitkit_status logitkit_labels_skipped(const struct logitkit_labels *labels,
                                        size_t index,
                                        const char **message);

// What was read as written but is in doubt, such as class ids that differ from CNTK's. Count `index`
// up from 0 until the status is `LOGITKIT_STATUS_NOT_FOUND`. The labels own the text.
logitkit_status logitkit_labels_warning(const struct logitkit_labels *labels,
                                        size_t index,
                                        const char **message);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LOGITKIT_H */
