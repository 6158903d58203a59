// Predicts each frame's class from the one before it, and draws negatives for training.
//
//     frames MLF STATE_LIST

#include <inttypes.h>
#include <logitkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NEGATIVES = 10 };

static void check(logitkit_status status) {
  if (status != LOGITKIT_STATUS_OK) {
    fprintf(stderr, "error: %s\n", logitkit_last_error());
    exit(1);
  }
}

static void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    perror("error");
    exit(1);
  }
  return memory;
}

// Counts the frames of each class, and the transitions from each class to each.
static void count(const logitkit_labels *labels, logitkit_label_summary summary, double *frames,
                  double *transitions) {
  for (size_t index = 0; index < summary.utterances; index++) {
    logitkit_utterance utterance;
    check(logitkit_labels_utterance(labels, index, &utterance));
    uint32_t *classes = zeroed(utterance.frames, sizeof *classes);
    check(logitkit_labels_classes(labels, index, classes, utterance.frames));
    for (size_t t = 0; t < utterance.frames; t++) {
      frames[classes[t]]++;
      if (t > 0) transitions[classes[t - 1] * summary.dimension + classes[t]]++;
    }
    free(classes);
  }
}

static void predict(const double *transitions, size_t n) {
  float *scores = zeroed(n * n, sizeof *scores);
  size_t *best = zeroed(n, sizeof *best);
  for (size_t i = 0; i < n * n; i++) scores[i] = (float)log(transitions[i] + 0.5);
  check(logitkit_rows_argmax_f32(scores, n * n, n, best, n));
  check(logitkit_rows_log_softmax_f32(scores, n * n, n, 1.0f, scores));

  double total = 0, right = 0, nats = 0;
  for (size_t i = 0; i < n * n; i++) {
    total += transitions[i];
    nats -= transitions[i] * scores[i];
    if (best[i / n] == i % n) right += transitions[i];
  }
  printf("%.0f of %.0f transitions right, %.5f nats\n", right, total, nats / total);
  free(best);
  free(scores);
}

static void draw_negatives(double *weights, size_t n, uint64_t frames) {
  for (size_t i = 0; i < n; i++) weights[i] = pow(weights[i], 0.75);
  uint64_t *slots = zeroed(n, sizeof *slots);
  logitkit_alias_table table;
  logitkit_rng rng;
  check(logitkit_alias_build_f64(weights, n, slots, n, &table));
  check(logitkit_rng_from_seed(1, &rng));

  uint32_t negatives[NEGATIVES] = {0};
  for (uint64_t frame = 0; frame < frames; frame++) {
    check(logitkit_alias_fill(&table, &rng, negatives, NEGATIVES));
  }
  printf("the last frame's negatives:");
  for (size_t i = 0; i < NEGATIVES; i++) printf(" %" PRIu32, negatives[i]);
  printf("\n");
  free(slots);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: frames MLF STATE_LIST\n");
    return 2;
  }
  logitkit_labels *labels;
  logitkit_label_summary summary;
  check(logitkit_labels_open(argv[1], argv[2], NULL, &labels));
  check(logitkit_labels_summary(labels, &summary));
  printf("%" PRIu64 " frames, on %s\n", summary.frames, logitkit_backend_name());

  size_t n = summary.dimension;
  double *frames = zeroed(n, sizeof *frames);
  double *transitions = zeroed(n * n, sizeof *transitions);
  count(labels, summary, frames, transitions);
  predict(transitions, n);
  draw_negatives(frames, n, summary.frames);

  free(transitions);
  free(frames);
  logitkit_labels_free(labels);
  return 0;
}
