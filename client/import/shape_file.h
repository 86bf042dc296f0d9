// Obstacle shapes from a mesh file, in its own coordinates. Errors are those of
// ReadLevel().
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "engine/geometry/shape.h"

namespace airlane {

absl::StatusOr<Mesh> ReadMesh(const std::filesystem::path& path);

// Around the corners of the file's faces.
absl::StatusOr<Hull> ReadHull(const std::filesystem::path& path);

}  // namespace airlane
