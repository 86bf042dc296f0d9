// A level's up axis, and the units that it was imported from.
//
//   const double height = map_info.up == UpAxis::kZ ? point.z : point.y;
//
// These are plain values, safe to copy to any thread.
#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>

#include "engine/geometry/vec.h"

namespace airlane {

// Which axis points up. The values are stored in .airmap files.
enum class UpAxis : uint8_t { kY = 1, kZ = 2 };

// How a level's files were converted to world space, apart from their offsets.
// The engine only records this, so that an obstacle's mesh can be converted in
// the same way.
struct Units {
  // Metres per unit of the first file that declared a unit, or 0 if none did. A
  // map that names its game engine uses that engine's unit instead.
  double metres = 0;

  // The directions of that file's axes, in a right-handed frame with y up.
  glm::dmat3 axes{1};

  double scale = 1;  // Applied after the conversion above.

  bool operator==(const Units&) const = default;
};

}  // namespace airlane
