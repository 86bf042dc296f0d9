#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>

#include "engine/geometry/vec.h"

namespace airlane {

// Which axis points up. The values are stored in .airmap files.
enum class UpAxis : uint8_t { kY = 1, kZ = 2 };

// How a level's files were brought into world space, but for their offsets.
// The engine only records it, so that an obstacle's mesh can be treated alike.
struct Units {
  // In one unit of the first file that declared any, or 0 if none did. A map
  // that names its engine goes by that instead.
  double metres = 0;

  // Each axis of that file, in a right-handed frame with y up.
  glm::dmat3 axes{1};

  double scale = 1;  // Applied after that.

  bool operator==(const Units&) const = default;
};

}  // namespace airlane
