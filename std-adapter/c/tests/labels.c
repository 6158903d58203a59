// Frame labels, their options, and the messages that come with failures.
// Run it from the top of the checkout.

#include "check.h"

#define WITH(...) ((logitkit_label_options){__VA_ARGS__})

static const char STATES[] = "sil\nah\n";
static const char MLF[] =
    "#!MLF!#\n"
    "\"*/a/one.lab\"\n0 200000 sil\n200000 500000 ah\n.\n"
    "\"*/b/two.lab\"\n0 100000 ah\n.\n";

static logitkit_status load(const char *mlf, logitkit_label_options options,
                            logitkit_labels **labels) {
  return logitkit_labels_read(mlf, strlen(mlf), STATES, strlen(STATES), &options, labels);
}

static int is(logitkit_name name, const char *text) {
  return name.len == strlen(text) && memcmp(name.bytes, text, name.len) == 0;
}

static void queries(void) {
  logitkit_labels *labels;
  OK(load(MLF, WITH(0), &labels));
  logitkit_label_summary summary;
  OK(logitkit_labels_summary(labels, &summary));
  CHECK(summary.utterances == 2 && summary.frames == 6 && summary.dimension == 2);

  size_t index;
  OK(logitkit_labels_find(labels, "b/two", 5, &index));
  CHECK(index == 1);
  GIVES(NOT_FOUND, logitkit_labels_find(labels, "two", 3, &index));

  logitkit_utterance one;
  OK(logitkit_labels_utterance(labels, 0, &one));
  CHECK(is(one.key, "a/one") && one.frames == 5 && one.runs == 2);
  GIVES(NOT_FOUND, logitkit_labels_utterance(labels, 2, &one));
  GIVES(BAD_POINTER, logitkit_labels_utterance(NULL, 0, &one));

  logitkit_run runs[2];
  OK(logitkit_labels_runs(labels, 0, runs, 2));
  CHECK(runs[1].class_id == 1 && runs[1].start == 2 && runs[1].frames == 3);
  GIVES(TOO_SMALL, logitkit_labels_runs(labels, 0, runs, 1));
  uint32_t classes[4];
  GIVES(TOO_SMALL, logitkit_labels_classes(labels, 0, classes, 4));

  logitkit_name name;
  OK(logitkit_labels_class_name(labels, 1, &name));
  CHECK(is(name, "ah"));
  GIVES(NOT_FOUND, logitkit_labels_class_name(labels, 2, &name));
  logitkit_labels_free(labels);
  logitkit_labels_free(NULL);
}

// Checks the first utterance's key, and its classes, given as a digit a frame.
static void check_first(const char *mlf, logitkit_label_options options, const char *key,
                        const char *digits) {
  logitkit_labels *labels;
  logitkit_utterance first;
  uint32_t classes[16];
  OK(load(mlf, options, &labels));
  OK(logitkit_labels_utterance(labels, 0, &first));
  OK(logitkit_labels_classes(labels, 0, classes, LEN(classes)));
  CHECK(is(first.key, key) && first.frames == strlen(digits));
  for (size_t i = 0; i < first.frames; i++) CHECK(classes[i] + '0' == (uint32_t)digits[i]);
  logitkit_labels_free(labels);
}

static void options(void) {
  check_first(MLF, WITH(0), "a/one", "00111");
  check_first(MLF, WITH(.key_rule = LOGITKIT_KEY_BASE_NAME), "one", "00111");
  check_first(MLF, WITH(.frame_period = 50000), "a/one", "0000111111");
  check_first("\"x\"\n0 0.02 ah\n.\n", WITH(.time_unit = LOGITKIT_TIME_SECONDS), "x", "11");
  check_first("\"x\"\n100000 200000 sil\n.\n",
              WITH(.flags = LOGITKIT_LABELS_FILL_GAPS, .gap_class = 1), "x", "10");
  check_first("\"x\"\n0 100000 sil ah\n.\n", WITH(.level = 1), "x", "1");
  check_first("\"x\"\n0 100000 sil\n///\n0 100000 ah\n.\n",
              WITH(.flags = LOGITKIT_LABELS_TAKE_ALTERNATIVE, .alternative = 1), "x", "1");
}

#define AS(...) ((logitkit_label_format){__VA_ARGS__})
#define CASES "std-adapter/tests/mlf/cases/"

// Checks each utterance of a file or folder, given as `key:frames` and a space.
static void check_case(const char *path, logitkit_label_format format, const char *expected) {
  logitkit_labels *labels;
  logitkit_utterance it;
  char found[64] = "";
  OK(logitkit_labels_open_as(path, CASES "../cases.states", &format, NULL, &labels));
  for (size_t i = 0; logitkit_labels_utterance(labels, i, &it) == LOGITKIT_STATUS_OK; i++) {
    sprintf(found + strlen(found), "%.*s:%zu ", (int)it.key.len, it.key.bytes, it.frames);
  }
  CHECK(strcmp(found, expected) == 0);
  logitkit_labels_free(labels);
}

static void formats(void) {
  check_case(CASES "seconds.lab", AS(0), "seconds:150 ");
  check_case(CASES "comma.lab", AS(0), "comma:25 ");
  check_case(CASES "frames-then-ticks.mlf", AS(0), "f:9 a:3 b:2 ");
  check_case(CASES "input.TextGrid", AS(.tier = "level0"), "input:150 ");
  check_case(CASES "input.ctm", AS(.format = LOGITKIT_FORMAT_CTM), "u1:40 ");
  check_case(CASES "xlabel.lab", AS(0), "xlabel:90 ");
  check_case(CASES "name-with-spaces.txt", AS(0), "name-with-spaces:1200 ");
  check_case(CASES "many", AS(0), "s1/u:1 s2/u:1 ");
  check_case(CASES "samples.phn", AS(.sample_rate = 16000), "samples:100 ");
  check_case(CASES "samples-44100.lab", AS(.sample_rate = 44100), "samples-44100:360000 ");
  check_case(CASES "shift-jis.lab", AS(.encoding = "shift_jis"), "shift-jis:1 ");

  logitkit_labels *labels;
  GIVES(BAD_LABELS, logitkit_labels_open(CASES "samples.phn", NULL, NULL, &labels));
  CHECK(strstr(logitkit_last_error(), "sample rate"));
  GIVES(BAD_LABELS, logitkit_labels_open(CASES "short-first-entry.mlf", NULL, NULL, &labels));
  CHECK(strstr(logitkit_last_error(), "time unit"));
  GIVES(BAD_OPTION, logitkit_labels_open_as("", NULL, &AS(.encoding = "utf-16"), NULL, &labels));
  GIVES(BAD_OPTION, logitkit_labels_open_as("", NULL, &AS(.format = 7), NULL, &labels));

  const char *overlap = "0.0 0.03 sil\n0.01 0.04 ah\n", *list = "sil\n \nah\n", *message;
  uint32_t classes[4];
  size_t index;
  OK(logitkit_labels_read_as(overlap, strlen(overlap), list, strlen(list),
                             &AS(.name = "d/one.txt", .clip_overlaps = 1), NULL, &labels));
  OK(logitkit_labels_find(labels, "one", 3, &index));
  OK(logitkit_labels_classes(labels, index, classes, 4));
  CHECK(classes[0] == 0 && classes[1] == 1 && classes[3] == 1);
  OK(logitkit_labels_warning(labels, 0, &message));
  CHECK(strstr(message, "state list:2:") && strstr(message, "CNTK"));
  GIVES(NOT_FOUND, logitkit_labels_warning(labels, 1, &message));
  logitkit_labels_free(labels);
}

static void failures(void) {
  const char *faulty = "\"x\"\n0 100000 oh\n.\n\"y\"\n0 100000 ah\n.\n", *message;
  logitkit_labels *labels = NULL;
  GIVES(BAD_LABELS, load(faulty, WITH(0), &labels));
  CHECK(strstr(logitkit_last_error(), "mlf:2:"));
  GIVES(BAD_OPTION, load(MLF, WITH(.time_unit = 9), &labels));
  GIVES(BAD_OPTION, load(MLF, WITH(.flags = 32), &labels));
  GIVES(BAD_POINTER, logitkit_labels_open(NULL, NULL, NULL, &labels));
  GIVES(IO, logitkit_labels_open("no/such.mlf", NULL, NULL, &labels));
  CHECK(strstr(logitkit_last_error(), "no/such.mlf"));
  CHECK(labels == NULL);

  OK(load(faulty, WITH(.flags = LOGITKIT_LABELS_SKIP_BAD), &labels));
  OK(logitkit_labels_skipped(labels, 0, &message));
  CHECK(strstr(message, "mlf:2:"));
  GIVES(NOT_FOUND, logitkit_labels_skipped(labels, 1, &message));
  logitkit_labels_free(labels);

  uint64_t slots[2];
  logitkit_alias_table table;
  GIVES(BAD_VALUE, logitkit_alias_build_f32((float[]){1, -1}, 2, slots, 2, &table));
  CHECK(strstr(logitkit_last_error(), "index 1"));
}

int main(void) {
  queries();
  options();
  formats();
  failures();
  return 0;
}
