// Assertions for the test programs, in both C and C++.

#include <logitkit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                              \
  do {                                                                \
    if (!(condition)) {                                               \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      exit(1);                                                        \
    }                                                                 \
  } while (0)

#define GIVES(status, ...) CHECK((__VA_ARGS__) == LOGITKIT_STATUS_##status)
#define OK(...) GIVES(OK, __VA_ARGS__)
#define NEAR(found, wanted, error) CHECK(fabs((double)(found) - (double)(wanted)) <= (error))
#define LEN(array) (sizeof(array) / sizeof *(array))
