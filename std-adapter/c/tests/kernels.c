// The kernels against libm, on heap buffers of the exact size, and their refusals.

#include "check.h"

static double score(size_t i) { return (double)(i * 7919 % 101) / 8 - 6; }

static double naive_logsumexp(size_t first, size_t len, double temperature) {
  double sum = 0;
  for (size_t i = first; i < first + len; i++) sum += exp(score(i) / temperature);
  return log(sum);
}

// Three rows of `width`, which the one-row kernels take as one.
#define FLOAT_TESTS(T, t, error)                                                               \
  static void floats_##t(size_t width) {                                                       \
    size_t len = 3 * width;                                                                    \
    T *in = malloc(len * sizeof(T)), *out = malloc(len * sizeof(T)), sums[3], sum;             \
    for (size_t i = 0; i < len; i++) in[i] = (T)score(i);                                      \
    double whole = naive_logsumexp(0, len, 2), rows[3];                                        \
    for (size_t r = 0; r < 3; r++) rows[r] = naive_logsumexp(r * width, width, 2);             \
                                                                                               \
    OK(logitkit_softmax_##t(in, len, 2, out));                                                 \
    for (size_t i = 0; i < len; i++) NEAR(out[i], exp(score(i) / 2 - whole), error);           \
    OK(logitkit_log_softmax_##t(in, len, 2, out));                                             \
    for (size_t i = 0; i < len; i++) NEAR(out[i], score(i) / 2 - whole, error);                \
    OK(logitkit_rows_softmax_##t(in, len, width, 2, out));                                     \
    for (size_t i = 0; i < len; i++) NEAR(out[i], exp(score(i) / 2 - rows[i / width]), error); \
    OK(logitkit_rows_log_softmax_##t(in, len, width, 2, out));                                 \
    for (size_t i = 0; i < len; i++) NEAR(out[i], score(i) / 2 - rows[i / width], error);      \
    OK(logitkit_logsumexp_##t(in, len, &sum));                                                 \
    NEAR(sum, naive_logsumexp(0, len, 1), error);                                              \
    OK(logitkit_rows_logsumexp_##t(in, len, width, sums, 3));                                  \
    for (size_t r = 0; r < 3; r++) NEAR(sums[r], naive_logsumexp(r * width, width, 1), error); \
    NEAR(logitkit_logaddexp_##t(in[0], in[1]), naive_logsumexp(0, 2, 1), error);               \
                                                                                               \
    OK(logitkit_rows_log_softmax_##t(in, len, width, 2, in));                                  \
    CHECK(memcmp(in, out, len * sizeof(T)) == 0);                                              \
    OK(logitkit_softmax_##t(in, len, 1, out));                                                 \
    OK(logitkit_softmax_##t(in, len, 1, in));                                                  \
    CHECK(memcmp(in, out, len * sizeof(T)) == 0);                                              \
    free(in);                                                                                  \
    free(out);                                                                                 \
                                                                                               \
    size_t best[5] = {9, 9, 9, 9, 9}, wanted[5] = {2, 1, 3, 0, 9};                             \
    OK(logitkit_top_k_##t((T[]){1, 3, NAN, 3}, 4, best, 5));                                   \
    CHECK(memcmp(best, wanted, sizeof best) == 0);                                             \
  }
FLOAT_TESTS(float, f32, 1e-5)
FLOAT_TESTS(double, f64, 1e-13)

#define EXTREMES(T, t, least, most)                         \
  do {                                                      \
    T scores[] = {5, most, least, least, 7, most};          \
    size_t index, indices[2];                               \
    OK(logitkit_argmax_##t(scores, 6, &index));             \
    CHECK(index == 1);                                      \
    OK(logitkit_argmin_##t(scores, 6, &index));             \
    CHECK(index == 2);                                      \
    OK(logitkit_rows_argmax_##t(scores, 6, 3, indices, 2)); \
    CHECK(indices[0] == 1 && indices[1] == 2);              \
  } while (0)

static void quantized(void) {
  // At scale 0.1 a lead of 10 gives 0.731 and 0.269: 187 and 69 steps above -128.
  int8_t scores[] = {20, 10, -100, 5, 5, -128}, out[3], wanted[] = {59, -59, -128, 0, 0, -128};
  OK(logitkit_softmax_i8(scores, 3, 0.1f, out));
  CHECK(memcmp(out, wanted, 3) == 0);
  GIVES(BAD_OPTION, logitkit_softmax_i8(scores, 3, 0, scores));
  OK(logitkit_rows_softmax_i8(scores, 6, 3, 0.1f, scores));
  CHECK(memcmp(scores, wanted, 6) == 0);
}

static void refusals(void) {
  float scores[] = {1, 2, 3, 4}, out[] = {7, 7, 7, 7};
  size_t index = 7;
  OK(logitkit_softmax_f32(NULL, 0, 1, NULL));
  GIVES(BAD_POINTER, logitkit_softmax_f32(NULL, 4, 1, out));
  GIVES(BAD_POINTER, logitkit_softmax_f32(scores, 4, 1, NULL));
  GIVES(BAD_POINTER, logitkit_softmax_f32(scores, (size_t)-1, 1, scores));
  GIVES(BAD_POINTER, logitkit_argmax_f32((void *)((char *)scores + 1), 2, &index));
  GIVES(BAD_POINTER, logitkit_argmax_f32(scores, 4, NULL));
  GIVES(OVERLAP, logitkit_softmax_f32(scores, 3, 1, scores + 1));
  GIVES(OVERLAP, logitkit_rows_logsumexp_f32(scores, 4, 2, scores, 2));
  GIVES(BAD_OPTION, logitkit_softmax_f32(scores, 4, 0, out));
  GIVES(BAD_SHAPE, logitkit_rows_softmax_f32(scores, 4, 0, 1, out));
  GIVES(BAD_SHAPE, logitkit_rows_softmax_f32(scores, 4, 3, 1, scores));
  GIVES(BAD_SHAPE, logitkit_rows_argmax_f32(scores, 4, 2, &index, 1));
  GIVES(EMPTY, logitkit_argmax_f32(scores, 0, &index));
  CHECK(index == 7);
  for (int i = 0; i < 4; i++) CHECK(scores[i] == (float)i + 1 && out[i] == 7);
  OK(logitkit_softmax_f32(scores, 2, 1, scores + 2));
}

int main(void) {
  for (size_t width = 1; width <= 70; width++) {
    floats_f32(width);
    floats_f64(width);
  }
  EXTREMES(float, f32, -INFINITY, INFINITY);
  EXTREMES(double, f64, -1e300, 1e300);
  EXTREMES(int8_t, i8, INT8_MIN, INT8_MAX);
  EXTREMES(uint8_t, u8, 0, UINT8_MAX);
  EXTREMES(int16_t, i16, INT16_MIN, INT16_MAX);
  EXTREMES(int32_t, i32, INT32_MIN, INT32_MAX);
  quantized();
  refusals();

  CHECK(strstr("avx512 avx2 portable", logitkit_backend_name()));
  CHECK(strstr(logitkit_status_message(LOGITKIT_STATUS_OVERLAP), "overlap"));
  CHECK(strstr(logitkit_status_message(LOGITKIT_STATUS_INTERNAL), "bug"));
  CHECK(strstr(logitkit_status_message(-1), "unknown"));
  return 0;
}
