// Obstacle shapes from a mesh file. The file gets the unit, axes and scale that
// the level of a map got, but no offset. Errors are those of ReadLevel().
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

// Around the corners of the file's faces.
absl::StatusOr<Hull> ReadHull(const std::filesystem::path& path,
                              const std::string& engine = "",
                              const Units& units = {});

}  // namespace airlane
