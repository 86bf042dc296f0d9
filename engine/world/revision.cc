#include "engine/world/revision.h"

#include <random>

namespace airlane {
namespace {

// Leaves 32 bits to tell unrelated worlds apart.
constexpr uint64_t kLossBits = (uint64_t{1} << 21) - 1;

}  // namespace

uint64_t EpochFrom(uint64_t random) {
  return 1 + random % ((uint64_t{1} << 53) - 1);
}

uint64_t NewEpoch() {
  std::random_device entropy;
  return EpochFrom(std::uniform_int_distribution<uint64_t>()(entropy));
}

uint64_t EpochAfterLoss(uint64_t epoch) {
  while (true) {
    const uint64_t next = epoch ^ (NewEpoch() & kLossBits);
    if (next != epoch && next != 0) return next;
  }
}

bool AreSplitByLoss(uint64_t epoch, uint64_t other) {
  return epoch != other && epoch != 0 && other != 0 &&
         (epoch | kLossBits) == (other | kLossBits);
}

}  // namespace airlane
