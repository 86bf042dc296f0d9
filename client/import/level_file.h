// Reads the files of a level. Errors name the file and, where there is one, the
// line. One thread at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "client/import/scene.h"
#include "engine/bake/level.h"

namespace airlane {

// What became of one surface or shape.
struct PartReport {
  std::string file;
  std::string node;  // With its ancestors, joined by slashes.
  std::string material;
  std::vector<std::string> layers;
  size_t triangles = 0;
  // "surface", "solid where closed", "hull", "solid" or "left out".
  std::string use;
  std::string reason{};
};

struct ImportedLevel {
  Level level;
  BakeOptions options;              // The scene's, with what to fill.
  size_t degenerate_triangles = 0;  // Left out of the level.
};

// Warnings go to the scene's options.
absl::StatusOr<ImportedLevel> ImportScene(
    const Scene& scene,
    const std::function<void(const PartReport&)>& report = {});

// One file, in its own coordinates, scaled and then offset.
struct Placement {
  double scale = 1;
  Vec3 offset{0};

  absl::StatusOr<Instance> ToInstance() const;
};
absl::StatusOr<Level> ReadLevel(const std::filesystem::path& path,
                                const Placement& placement = {});

}  // namespace airlane
