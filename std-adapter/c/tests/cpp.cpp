// The header as C++, with a standard generator as the callback.

#include <random>
#include <vector>

#include "check.h"

int main() {
  const std::vector<double> weights{1, 0, 3};
  std::vector<uint64_t> slots(weights.size());
  logitkit_alias_table table{};
  OK(logitkit_alias_build_f64(weights.data(), weights.size(), slots.data(), slots.size(), &table));

  std::mt19937_64 engine(1), twin(1);
  auto next = [](void *context) -> uint64_t { return (*static_cast<std::mt19937_64 *>(context))(); };
  logitkit_rng rng{};
  OK(logitkit_rng_from_callback(next, &engine, &rng));

  std::vector<uint32_t> draws(100);
  OK(logitkit_alias_fill(&table, &rng, draws.data(), draws.size()));
  for (uint32_t draw : draws) {
    size_t picked;
    OK(logitkit_alias_pick(&table, twin(), &picked));
    CHECK(draw == picked && draw != 1);
  }
}
