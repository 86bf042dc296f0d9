#pragma once

#include <cstdint>

namespace airlane {

// One state of one world on a server.
struct Revision {
  uint64_t epoch = 0;  // Tells a world from an earlier one with the same id.
  uint64_t number = 0;
  bool operator==(const Revision&) const = default;
};

// Never zero, and exact as a JSON number.
uint64_t NewEpoch();
uint64_t EpochFrom(uint64_t random);

}  // namespace airlane
