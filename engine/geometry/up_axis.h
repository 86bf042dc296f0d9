#pragma once

#include <cstdint>

namespace airlane {

// The values are stored in .airmap files.
enum class UpAxis : uint8_t { kY = 1, kZ = 2 };

}  // namespace airlane
