#include "engine/world/revision.h"

#include <random>

namespace airlane {

uint64_t EpochFrom(uint64_t random) {
  return 1 + random % ((uint64_t{1} << 53) - 1);
}

uint64_t NewEpoch() {
  std::random_device entropy;
  return EpochFrom(std::uniform_int_distribution<uint64_t>()(entropy));
}

}  // namespace airlane
