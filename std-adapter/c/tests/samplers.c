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

static void serving_step(void) {
  // The edits make these 2, 2, -inf, 1 and 2.
  float logits[] = {1, 5, 9, 1, 4}, scratch[15], numbers[5];
  size_t tokens[5], count, token;
  logitkit_step step;
  OK(logitkit_step_defaults(&step));
  step.bias = (logitkit_bias[]){{0, 1}}, step.bias_len = 1;
  step.history = (uint32_t[]){3, 1}, step.history_len = 2, step.penalty_window = 1;
  step.prompt = (uint32_t[]){4}, step.prompt_len = 1;
  step.repetition_penalty = 2, step.presence_penalty = 0.25f, step.frequency_penalty = 0.25f;
  step.allowed = (uint32_t[]){0x1B}, step.allowed_len = 1;
  step.top_k = 2, step.keep_ties = 1;
  CHECK(logitkit_step_scratch_len(5) == LEN(scratch));

  logitkit_survivors survivors = {0};
  GIVES(NOT_READY, logitkit_survivors_pick(&survivors, 0, &token));
  OK(logitkit_survivors_find_f32(&step, logits, 5, scratch, 15, &survivors));
  OK(logitkit_survivors_count(&survivors, &count));
  CHECK(count == 3);
  OK(logitkit_survivors_list(&survivors, tokens, numbers, 5, &count));
  CHECK(count == 3 && tokens[0] == 0 && tokens[1] == 1 && tokens[2] == 4);
  NEAR(numbers[2], 1.0 / 3, 1e-6);
  OK(logitkit_survivors_probabilities(&survivors, numbers, 5));
  CHECK(numbers[2] == 0 && numbers[3] == 0 && numbers[4] > 0.33f);

  logitkit_draw draw;
  OK(logitkit_survivors_pick(&survivors, UINT64_MAX, &token));
  OK(logitkit_survivors_draw(&survivors, UINT64_MAX, tokens, numbers, 5, &draw));
  CHECK(token == 4 && draw.token == 4 && draw.top_len == 4 && tokens[3] == 3);
  NEAR(draw.log_probability, -log(3 + exp(-1)), 1e-6);
  NEAR(numbers[3], draw.log_probability - 1, 1e-6);

  GIVES(OVERLAP, logitkit_survivors_probabilities(&survivors, scratch, 5));
  GIVES(OVERLAP, logitkit_survivors_list(&survivors, tokens, logits, 5, &count));
  GIVES(TOO_SMALL, logitkit_survivors_find_f32(&step, logits, 5, scratch, 14, &survivors));
  GIVES(NOT_READY, logitkit_survivors_pick(&survivors, 0, &token));
  GIVES(NOT_FOUND, logitkit_step_check(&step, 4));
  GIVES(TOO_SMALL, logitkit_step_check(&step, 33));
  GIVES(BAD_POINTER, logitkit_step_check(NULL, 5));

  // As f16 these are 1 and 2, and as bf16 1/128 and 2.
  const uint16_t halves[] = {0x3C00, 0x4000};
  OK(logitkit_step_defaults(&step));
  OK(logitkit_survivors_find_f16(&step, halves, 2, scratch, 6, &survivors));
  OK(logitkit_survivors_probabilities(&survivors, numbers, 2));
  NEAR(numbers[1], 1 / (1 + exp(-1)), 1e-6);
  OK(logitkit_survivors_find_bf16(&step, halves, 2, scratch, 6, &survivors));
  OK(logitkit_survivors_probabilities(&survivors, numbers, 2));
  NEAR(numbers[1], 1 / (1 + exp(1.0 / 128 - 2)), 1e-6);
}

static void draws_with_no_table(void) {
  size_t found[4], outcome;
  uint64_t half = UINT64_MAX / 2;
  OK(logitkit_weights_pick_f32((float[]){1, 0, 3}, 3, half, &found[0]));
  OK(logitkit_weights_pick_f64((double[]){1, 0, 3}, 3, half, &found[1]));
  OK(logitkit_weights_pick_u32((uint32_t[]){3, 0, 1}, 3, half, &found[2]));
  OK(logitkit_weights_pick_u64((uint64_t[]){0, 3, 1}, 3, half, &found[3]));
  CHECK(found[0] == 2 && found[1] == 2 && found[2] == 0 && found[3] == 1);

  const float draft[] = {0.8f, 0.2f}, target[] = {0.4f, 0.6f};
  OK(logitkit_speculative_pick(0, draft, 2, target, 2, 0, &outcome));
  CHECK(outcome == 0);
  OK(logitkit_speculative_pick(0, draft, 2, target, 2, UINT64_MAX, &outcome));
  CHECK(outcome == 1);
  GIVES(BAD_SHAPE, logitkit_speculative_pick(0, draft, 2, target, 1, 0, &outcome));
}

int main(void) {
  alias_draws();
  alias_weight_types();
  distinct_draws();
  logit_draws();
  serving_step();
  draws_with_no_table();
  return 0;
}
