// Reads an obstacle's shape from a mesh file. Pass a map's `engine` and
// `units`, and the file gets the same unit, axes and scale as that map's level,
// but no offset. Errors are the same as ReadLevel()'s.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "engine/geometry/shape.h"
#include "engine/geometry/units.h"

namespace airlane {

absl::StatusOr<Mesh> ReadMesh(const std::filesystem::path& path,
                              const std::string& engine = "",
                              const Units& units = {});

// The convex hull of the corners of the file's faces.
absl::StatusOr<Hull> ReadHull(const std::filesystem::path& path,
                              const std::string& engine = "",
                              const Units& units = {});

}  // namespace airlane
