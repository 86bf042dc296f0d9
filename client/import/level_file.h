// Imports a level from its files. Errors name the file and, where there is one,
// the line. Call these from one thread at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "client/import/scene.h"
#include "engine/bake/level.h"

namespace airlane {

// How one surface or shape was used, for --explain.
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
  // The scene's options, plus the triangle ranges to fill.
  BakeOptions options;
  size_t degenerate_triangles = 0;  // Left out of the level.
};

// Sends warnings to scene.options.Warn().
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
