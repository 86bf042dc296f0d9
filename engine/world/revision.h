// Identifies one state of a world to clients and to other servers. Revisions
// are plain values. Compare their numbers only if their epochs are equal.
#pragma once

#include <cstdint>

namespace airlane {

struct Revision {
  uint64_t epoch = 0;   // Tells a world from an earlier one with the same id.
  uint64_t number = 0;  // Each update adds one.

  // Distinguishes two updates that got the same number because Redis lost the
  // first. Zero means unknown. Only servers check it, so == ignores it.
  uint64_t term = 0;

  bool operator==(const Revision& other) const {
    return epoch == other.epoch && number == other.number;
  }
};

// A random epoch. Epochs are never zero, and are below 2^53, so a JSON number
// holds them exactly.
uint64_t NewEpoch();

// Maps any random number into that range.
uint64_t EpochFrom(uint64_t random);

}  // namespace airlane
