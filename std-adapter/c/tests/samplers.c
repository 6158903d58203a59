// The three samplers, with the built-in generator, a callback and bare words.

#include "check.h"

// What the Rust test `draws_are_pinned` gets from seed 42.
static const float WEIGHTS[] = {0.1f, 0.0f, 2.5f, 0.7f, 1.0f, 0.3f};
static const uint32_t PINNED[] = {4, 2, 2, 4, 4, 3, 2, 3, 2, 2, 3, 5};

static logitkit_rng seeded(uint64_t seed) {
  logitkit_rng rng;
  OK(logitkit_rng_from_seed(seed, &rng));
  return rng;
}

static uint64_t next_word(void *rng) {
  uint64_t word;
  OK(logitkit_rng_next(rng, &word));
  return word;
}

static void check_pinned(const logitkit_alias_table *table) {
  logitkit_rng filling = seeded(42), sampling = filling, words = filling, inner = filling, callback;
  OK(logitkit_rng_from_callback(next_word, &inner, &callback));
  uint32_t filled[LEN(PINNED)], called[LEN(PINNED)];
  OK(logitkit_alias_fill(table, &filling, filled, 5));
  OK(logitkit_alias_fill(table, &filling, filled + 5, LEN(PINNED) - 5));
  OK(logitkit_alias_fill(table, &callback, called, LEN(PINNED)));
  for (size_t i = 0; i < LEN(PINNED); i++) {
    size_t sampled, picked;
    OK(logitkit_alias_sample(table, &sampling, &sampled));
    OK(logitkit_alias_pick(table, next_word(&words), &picked));
    CHECK(filled[i] == PINNED[i] && called[i] == PINNED[i]);
    CHECK(sampled == PINNED[i] && picked == PINNED[i]);
  }
  CHECK(next_word(&callback) == next_word(&words));
}

static void alias_draws(void) {
  uint64_t slots[6], copy[6];
  logitkit_alias_table table, stored, zeroed = {0};
  OK(logitkit_alias_build_f32(WEIGHTS, 6, slots, 6, &table));
  check_pinned(&table);
  memcpy(copy, slots, sizeof slots);
  OK(logitkit_alias_from_slots(copy, 6, &stored));
  check_pinned(&stored);

  GIVES(BAD_VALUE, logitkit_alias_build_f32((float[]){1, -1}, 2, slots, 6, &table));
  GIVES(TOO_FEW_ITEMS, logitkit_alias_build_u32((uint32_t[]){0, 0}, 2, slots, 6, &table));
  GIVES(EMPTY, logitkit_alias_build_f32(NULL, 0, slots, 6, &table));
  GIVES(TOO_SMALL, logitkit_alias_build_f32(WEIGHTS, 6, slots, 5, &table));
  GIVES(OVERLAP, logitkit_alias_build_u64(slots, 6, slots, 6, &table));
  GIVES(BAD_POINTER, logitkit_alias_build_f32(WEIGHTS, 2, slots, 6, NULL));
  GIVES(BAD_TABLE, logitkit_alias_from_slots((uint64_t[]){9}, 1, &table));
  check_pinned(&table);

  size_t index;
  GIVES(NOT_READY, logitkit_alias_pick(&zeroed, 0, &index));
  GIVES(BAD_POINTER, logitkit_alias_pick(NULL, 0, &index));
  GIVES(BAD_POINTER, logitkit_alias_sample(&table, NULL, &index));
  logitkit_rng rng = {0};
  GIVES(BAD_POINTER, logitkit_rng_from_callback(NULL, NULL, &rng));
  GIVES(NOT_READY, logitkit_alias_sample(&table, &rng, &index));
}

static void check_quarter(const logitkit_alias_table *table) {
  double probabilities[2];
  GIVES(TOO_SMALL, logitkit_alias_probabilities(table, probabilities, 1));
  OK(logitkit_alias_probabilities(table, probabilities, 2));
  NEAR(probabilities[0], 0.25, 1e-6);
  NEAR(probabilities[1], 0.75, 1e-6);
}

static void alias_weight_types(void) {
  uint64_t slots[2];
  logitkit_alias_table table;
  OK(logitkit_alias_build_f64((double[]){1e300, 3e300}, 2, slots, 2, &table));
  check_quarter(&table);
  OK(logitkit_alias_build_u32((uint32_t[]){1, 3}, 2, slots, 2, &table));
  check_quarter(&table);
  OK(logitkit_alias_build_u64((uint64_t[]){UINT64_MAX / 3, UINT64_MAX}, 2, slots, 2, &table));
  check_quarter(&table);
  OK(logitkit_alias_build_from_logits((float[]){0, logf(3)}, 2, slots, 2, &table));
  check_quarter(&table);
}

// The weights are huge, zero and tiny.
static void check_distinct(logitkit_distinct_table *table) {
  logitkit_rng rng = seeded(1);
  uint32_t draws[3];
  GIVES(TOO_FEW_ITEMS, logitkit_distinct_fill(table, &rng, draws, 3));
  OK(logitkit_distinct_fill(table, &rng, draws, 2));
  CHECK(draws[0] == 0 && draws[1] == 2);
}

static void distinct_draws(void) {
  size_t len = logitkit_distinct_storage_len(3);
  double *storage = malloc(len * sizeof *storage);
  logitkit_distinct_table table;
  GIVES(TOO_SMALL, logitkit_distinct_build_f32(WEIGHTS, 3, storage, len - 1, &table));
  OK(logitkit_distinct_build_f32((float[]){1e30f, 0, 1}, 3, storage, len, &table));
  check_distinct(&table);
  OK(logitkit_distinct_build_f64((double[]){1e100, 0, 1}, 3, storage, len, &table));
  check_distinct(&table);
  OK(logitkit_distinct_build_u32((uint32_t[]){UINT32_MAX, 0, 1}, 3, storage, len, &table));
  check_distinct(&table);
  OK(logitkit_distinct_build_u64((uint64_t[]){UINT64_MAX, 0, 1}, 3, storage, len, &table));
  check_distinct(&table);
  free(storage);
}

static void logit_draws(void) {
  float logits[] = {logf(1), logf(6), logf(2), logf(0.5f)}, out[4];
  size_t len = logitkit_logits_scratch_len(4), index, ones = 0;
  float *scratch = malloc(len * sizeof *scratch);
  logitkit_logit_sampler sampler;

  // Top-k, top-p and min-p, each set to keep the best two.
  const struct { size_t k; float p, min; } filters[] = {{2, 1, 0}, {0, 0.8f, 0}, {0, 1, 0.3f}};
  for (size_t i = 0; i < LEN(filters); i++) {
    OK(logitkit_logits_init(1, filters[i].k, filters[i].p, filters[i].min, scratch, len, &sampler));
    OK(logitkit_logits_probabilities(&sampler, logits, 4, out));
    CHECK(out[0] == 0 && out[3] == 0);
    NEAR(out[1], 0.75, 1e-6);
  }
  logitkit_rng rng = seeded(3), words = rng;
  for (int i = 0; i < 4000; i++) {
    size_t picked;
    OK(logitkit_logits_sample(&sampler, logits, 4, &rng, &index));
    OK(logitkit_logits_pick(&sampler, logits, 4, next_word(&words), &picked));
    CHECK(index == picked && (index == 1 || index == 2));
    ones += index == 1;
  }
  NEAR(ones, 3000, 110);

  GIVES(BAD_VALUE, logitkit_logits_pick(&sampler, (float[]){0, NAN}, 2, 0, &index));
  GIVES(TOO_SMALL, logitkit_logits_pick(&sampler, WEIGHTS, 6, 0, &index));
  GIVES(OVERLAP, logitkit_logits_probabilities(&sampler, logits, 4, logits));
  GIVES(OVERLAP, logitkit_logits_probabilities(&sampler, logits, 4, scratch));
  GIVES(BAD_OPTION, logitkit_logits_init(1, 0, 1.5f, 0, scratch, len, &sampler));
  free(scratch);
}

int main(void) {
  alias_draws();
  alias_weight_types();
  distinct_draws();
  logit_draws();
  return 0;
}
