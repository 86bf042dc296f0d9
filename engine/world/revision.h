#pragma once

#include <cstdint>

namespace airlane {

// One state of one world on a server.
struct Revision {
  uint64_t epoch = 0;  // Tells a world from an earlier one with the same id.
  uint64_t number = 0;

  // Tells two updates apart that got the same number, because Redis lost the
  // first. Zero is unknown. Servers check it, so == leaves it out.
  uint64_t term = 0;

  bool operator==(const Revision& other) const {
    return epoch == other.epoch && number == other.number;
  }
};

// Never zero, and exact as a JSON number.
uint64_t NewEpoch();
uint64_t EpochFrom(uint64_t random);

}  // namespace airlane
