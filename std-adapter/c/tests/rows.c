// The calls that take `logitkit_rows`, against libm, and their refusals.

#include "check.h"

static logitkit_rows rows_of(uint32_t type, size_t width) {
  logitkit_rows rows;
  OK(logitkit_rows_init(type, width, &rows, sizeof rows));
  return rows;
}

static size_t size_of(uint32_t type) {
  static const size_t sizes[] = {0, 4, 8, 2, 2, 1, 1, 2, 4};
  return sizes[type];
}

// Every type holds these exactly.
static double score(size_t i) { return (double)(1 + i * 7919 % 13); }

// For half floats, `value` is normal and fits.
static void store(uint32_t type, void *array, size_t i, double value) {
  float single = (float)value;
  uint32_t bits;
  memcpy(&bits, &single, sizeof bits);
  switch (type) {
    case LOGITKIT_TYPE_F32: ((float *)array)[i] = single; break;
    case LOGITKIT_TYPE_F64: ((double *)array)[i] = value; break;
    case LOGITKIT_TYPE_F16: ((uint16_t *)array)[i] = (uint16_t)((bits >> 13) - (112 << 10)); break;
    case LOGITKIT_TYPE_BF16: ((uint16_t *)array)[i] = (uint16_t)(bits >> 16); break;
    case LOGITKIT_TYPE_I8: ((int8_t *)array)[i] = (int8_t)(value - 7); break;
    case LOGITKIT_TYPE_U8: ((uint8_t *)array)[i] = (uint8_t)(value + 121); break;
    case LOGITKIT_TYPE_I16: ((int16_t *)array)[i] = (int16_t)(value - 7); break;
    default: ((int32_t *)array)[i] = (int32_t)(value - 7);
  }
}

static double load(uint32_t type, const void *array, size_t i) {
  if (type == LOGITKIT_TYPE_F32) return ((const float *)array)[i];
  if (type == LOGITKIT_TYPE_F64) return ((const double *)array)[i];
  int bits = ((const uint16_t *)array)[i], digits = type == LOGITKIT_TYPE_F16 ? 10 : 7;
  int top = (1 << (15 - digits)) - 1, exponent = bits >> digits & top;
  int fraction = bits % (1 << digits) + (exponent ? 1 << digits : 0);
  double size = ldexp(fraction, (exponent ? exponent : 1) - top / 2 - digits);
  return (bits >> 15 ? -1 : 1) * (exponent == top ? INFINITY : size);
}

static void *filled(uint32_t type, size_t len) {
  void *array = malloc(len * size_of(type));
  for (size_t i = 0; i < len; i++) store(type, array, i, score(i));
  return array;
}

enum { ROWS = 6, WIDTH = 19, K = 3 };

// A description, and by plain arithmetic what it means.
typedef struct {
  logitkit_rows rows;
  size_t len, inner;
  uint32_t labels[ROWS];
} Case;

static size_t place(const Case *c, size_t row, size_t column) {
  size_t stride = c->rows.stride ? c->rows.stride : WIDTH * c->inner;
  return row / c->inner * stride + column * c->inner + row % c->inner;
}

static double logit(const Case *c, size_t row, size_t column) {
  size_t causal = c->rows.causal, bias_len = c->rows.bias_len;
  if (causal && column > WIDTH - causal + row % causal) return -INFINITY;
  double bias = bias_len ? score((row * WIDTH + column) % bias_len) : 0;
  return score(place(c, row, column)) / c->rows.temperature + bias;
}

static size_t rank(const Case *c, size_t row, size_t column) {
  size_t ahead = 0;
  for (size_t other = 0; other < WIDTH; other++) {
    double lead = logit(c, row, other) - logit(c, row, column);
    ahead += lead > 0 || (!(lead < 0) && other < column);
  }
  return ahead;
}

static void check_picks(const Case *c, const void *scores) {
  size_t count, best[ROWS], worst[ROWS], ranks[ROWS], top[ROWS * K];
  OK(logitkit_rows_count(&c->rows, c->len, &count));
  CHECK(count == ROWS);
  OK(logitkit_rows_argmax(&c->rows, scores, c->len, best, ROWS));
  OK(logitkit_rows_argmin(&c->rows, scores, c->len, worst, ROWS));
  OK(logitkit_rows_top_k(&c->rows, scores, c->len, K, top, ROWS * K));
  OK(logitkit_rows_rank_of(&c->rows, scores, c->len, c->labels, ROWS, ranks, ROWS));
  for (size_t row = 0; row < ROWS; row++) {
    size_t least = 0;
    for (size_t column = 0; column < WIDTH && isfinite(logit(c, row, column)); column++)
      if (logit(c, row, column) < logit(c, row, least)) least = column;
    CHECK(rank(c, row, best[row]) == 0 && worst[row] == least);
    for (size_t k = 0; k < K; k++) CHECK(rank(c, row, top[row * K + k]) == k);
    CHECK(ranks[row] == (c->labels[row] == UINT32_MAX ? SIZE_MAX : rank(c, row, c->labels[row])));
  }
}

static void check_close(uint32_t type, const void *array, size_t i, double right) {
  static const double relative[] = {0, 1e-5, 1e-13, 0x1p-10, 0x1p-7}, least[] = {0, 1e-6, 1e-14, 1e-6, 1e-6};
  double found = load(type, array, i);
  if (isinf(right)) CHECK(found == right);
  else NEAR(found, right, relative[type] * fabs(right) + least[type]);
}

static void check_probabilities(const Case *c, void *scores) {
  const logitkit_rows *rows = &c->rows;
  uint32_t out = rows->out_type ? rows->out_type : rows->score_type;
  uint32_t sum = out == LOGITKIT_TYPE_F64 ? out : LOGITKIT_TYPE_F32;
  void *shares = filled(out, c->len), *logs = filled(out, c->len), *gradient = filled(out, c->len);
  void *sums = malloc(ROWS * size_of(sum)), *losses = malloc(ROWS * size_of(sum));
  void *fused = malloc(ROWS * size_of(sum));
  OK(logitkit_rows_softmax(rows, scores, c->len, shares));
  OK(logitkit_rows_log_softmax(rows, scores, c->len, logs));
  OK(logitkit_rows_logsumexp(rows, scores, c->len, sums, ROWS));
  OK(logitkit_rows_cross_entropy(rows, scores, c->len, c->labels, ROWS, losses, ROWS));
  OK(logitkit_rows_cross_entropy_with_gradient(rows, scores, c->len, c->labels, ROWS, fused, ROWS, gradient));
  for (size_t row = 0; row < ROWS; row++) {
    double total = 0;
    for (size_t column = 0; column < WIDTH; column++) total += exp(logit(c, row, column));
    size_t label = c->labels[row];
    double loss = label == UINT32_MAX ? 0 : log(total) - logit(c, row, label);
    check_close(sum, sums, row, log(total));
    check_close(sum, losses, row, loss);
    check_close(sum, fused, row, loss);
    for (size_t column = 0; column < WIDTH; column++) {
      double right = logit(c, row, column) - log(total);
      double slope = label == UINT32_MAX ? 0 : (exp(right) - (column == label)) / rows->temperature;
      check_close(out, shares, place(c, row, column), exp(right));
      check_close(out, logs, place(c, row, column), right);
      check_close(out, gradient, place(c, row, column), slope);
    }
  }
  if (rows->stride) CHECK(load(out, shares, WIDTH) == score(WIDTH) && load(out, gradient, WIDTH) == score(WIDTH));
  if (out == rows->score_type) {
    OK(logitkit_rows_softmax(rows, scores, c->len, scores));
    CHECK(memcmp(scores, shares, c->len * size_of(out)) == 0);
  }
  void *buffers[] = {shares, logs, gradient, sums, losses, fused};
  for (size_t i = 0; i < LEN(buffers); i++) free(buffers[i]);
}

static void check(Case c) {
  void *scores = filled(c.rows.score_type, c.len);
  check_picks(&c, scores);
  if (c.rows.score_type <= LOGITKIT_TYPE_BF16) check_probabilities(&c, scores);
  free(scores);
}

static void every_option(uint32_t type, uint32_t out_type) {
  Case plain = {rows_of(type, WIDTH), ROWS * WIDTH, 1, {0, 7, UINT32_MAX, 16, 3, 18}};
  plain.rows.out_type = out_type;
  check(plain);

  Case image = plain;
  size_t dims[] = {2, WIDTH, 1, 3};
  image.rows.width = 0;
  image.rows.dims = dims;
  image.rows.dims_len = LEN(dims);
  image.rows.axis = 1;
  image.inner = 3;
  check(image);

  Case attention = plain;
  attention.rows.stride = WIDTH + 2;
  attention.len += 2 * (ROWS - 1);
  attention.rows.causal = 3;
  attention.rows.temperature = 2;
  check(attention);

  if (type > LOGITKIT_TYPE_BF16) return;
  for (uint32_t bias_type = 0; bias_type <= LOGITKIT_TYPE_BF16; bias_type++) {
    attention.rows.bias_len = bias_type % 2 ? WIDTH : 3 * WIDTH;
    void *bias = filled(bias_type ? bias_type : type, attention.rows.bias_len);
    attention.rows.bias = bias;
    attention.rows.bias_type = bias_type;
    check(attention);
    free(bias);
  }
}

static void pairs(void) {
  float a[] = {1, -INFINITY, 1000}, b[] = {2, -INFINITY, 1000}, sums[3];
  OK(logitkit_logaddexp_into_f32(a, b, 3, sums));
  NEAR(sums[0], log(exp(1) + exp(2)), 1e-6);
  CHECK(sums[1] == -INFINITY);
  NEAR(sums[2], 1000 + log(2), 1e-4);
  double sum;
  OK(logitkit_logaddexp_into_f64((double[]){1}, (double[]){2}, 1, &sum));
  NEAR(sum, log(exp(1) + exp(2)), 1e-14);
  GIVES(OVERLAP, logitkit_logaddexp_into_f32(a, b, 3, a));
  GIVES(OVERLAP, logitkit_logaddexp_into_f32(a, b, 3, b));
}

// Softmax on two rows of two gives this status, once the statements have changed `rows`.
#define REFUSES(status, ...)                                     \
  do {                                                           \
    logitkit_rows rows = plain;                                  \
    __VA_ARGS__;                                                 \
    GIVES(status, logitkit_rows_softmax(&rows, scores, 4, out)); \
  } while (0)

static void refusals(void) {
  float scores[] = {1, 2, 3, 4}, out[] = {7, 7, 7, 7}, losses[] = {7, 7};
  size_t dims[] = {2, 3}, indices[] = {7, 7, 7, 7, 7, 7};
  uint32_t labels[] = {0, 1, 2, 0};
  logitkit_rows plain = rows_of(LOGITKIT_TYPE_F32, 2), unknown = rows_of(99, 2);
  GIVES(BAD_OPTION, logitkit_rows_init(LOGITKIT_TYPE_F32, 2, &plain, sizeof &plain));
  GIVES(BAD_POINTER, logitkit_rows_softmax(NULL, scores, 4, out));
  REFUSES(NOT_READY, memset(&rows, 0, sizeof rows));
  REFUSES(BAD_OPTION, rows.size += 8);
  REFUSES(BAD_OPTION, rows.temperature = 0);
  REFUSES(BAD_OPTION, rows.score_type = LOGITKIT_TYPE_I32);
  REFUSES(BAD_OPTION, rows.out_type = LOGITKIT_TYPE_F16);
  REFUSES(BAD_OPTION, rows.bias = scores, rows.bias_len = 2, rows.bias_type = LOGITKIT_TYPE_I32);
  REFUSES(BAD_POINTER, rows.bias_len = 2);
  REFUSES(BAD_POINTER, rows.width = 0, rows.dims_len = 2);
  REFUSES(BAD_SHAPE, rows.bias = scores);
  REFUSES(BAD_SHAPE, rows.bias = scores, rows.bias_len = 3);
  REFUSES(BAD_SHAPE, rows.axis = 1);
  REFUSES(BAD_SHAPE, rows.dims = dims, rows.dims_len = 2);
  REFUSES(BAD_SHAPE, rows.width = 0, rows.dims = dims, rows.dims_len = 2);
  REFUSES(BAD_SHAPE, rows.width = 0, rows.dims = dims, rows.dims_len = 2, rows.axis = 2);
  REFUSES(BAD_SHAPE, rows.stride = 1);
  REFUSES(BAD_SHAPE, rows.causal = 3);
  REFUSES(OVERLAP, rows.bias = out + 2, rows.bias_len = 2);

  logitkit_rows widening = rows_of(LOGITKIT_TYPE_BF16, 2);
  widening.out_type = LOGITKIT_TYPE_F32;
  GIVES(OVERLAP, logitkit_rows_softmax(&widening, out, 4, out));
  GIVES(BAD_OPTION, logitkit_rows_argmax(&unknown, scores, 4, indices, 2));
  GIVES(BAD_OPTION, logitkit_rows_logsumexp(&unknown, scores, 4, losses, 2));
  GIVES(BAD_OPTION, logitkit_rows_top_k(&plain, scores, 4, 3, indices, 6));
  GIVES(BAD_VALUE, logitkit_rows_rank_of(&plain, scores, 4, labels + 1, 2, indices, 2));
  GIVES(BAD_SHAPE, logitkit_rows_cross_entropy(&plain, scores, 4, labels, 1, losses, 2));
  GIVES(OVERLAP, logitkit_rows_cross_entropy(&plain, scores, 4, labels, 2, labels, 2));
  GIVES(OVERLAP, logitkit_rows_cross_entropy_with_gradient(&plain, scores, 4, labels, 2, out, 2, out));
  GIVES(OVERLAP, logitkit_rows_cross_entropy_with_gradient(&plain, scores, 4, labels, 2, losses, 2, scores));
  GIVES(OVERLAP, logitkit_rows_cross_entropy_with_gradient(&plain, scores, 4, labels, 2, losses, 2, labels));
  for (int i = 0; i < 4; i++) CHECK(scores[i] == (float)i + 1 && out[i] == 7 && losses[i / 2] == 7 && indices[i] == 7);
}

int main(void) {
  for (uint32_t type = LOGITKIT_TYPE_F32; type <= LOGITKIT_TYPE_I32; type++) every_option(type, 0);
  every_option(LOGITKIT_TYPE_F16, LOGITKIT_TYPE_F32);
  every_option(LOGITKIT_TYPE_BF16, LOGITKIT_TYPE_F32);
  pairs();
  refusals();
  return 0;
}
