#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "engine/bake/level.h"

namespace airlane {

// Takes a level from its file's coordinates to the world's: scale, then offset.
struct Placement {
  double scale = 1;
  Vec3 offset{0};
};

// Reads an .obj or a .3dmap. Errors name the file and, where there is one, the
// line.
absl::StatusOr<Level> ReadLevel(const std::filesystem::path& path,
                                const Placement& placement = {});

}  // namespace airlane
