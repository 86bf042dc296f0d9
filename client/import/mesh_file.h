#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/triangle.h"

namespace airlane {

// assimp reads coordinates as floats, so each may be off by this share of
// itself.
inline constexpr double kMeshRelativeError = 4.0 / (1 << 24);

// Parses a Wavefront OBJ. Points, lines and materials are ignored.
absl::StatusOr<std::vector<Triangle>> ParseObjFile(absl::string_view text);

}  // namespace airlane
