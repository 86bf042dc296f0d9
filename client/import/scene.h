// A whole bake, as a scene file or the command line describes it.
// docs/baking.md explains each field.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/import/collision.h"
#include "client/import/heightmap_file.h"
#include "engine/bake/bake_options.h"
#include "engine/geometry/solid.h"
#include "engine/geometry/units.h"

namespace airlane {

// One placed copy of a file. The file is converted to the engine's frame, then
// scaled, rotated and translated.
struct Instance {
  Vec3 scale{1};  // A negative factor mirrors it.
  Pose pose{};

  bool operator==(const Instance&) const = default;
};

struct SceneSource {
  std::filesystem::path path;
  std::vector<Instance> instances = {Instance()};
  std::string layer{};

  // If absent, the scene's own settings apply.
  std::optional<Collision> collision{};
  std::optional<bool> fill{};

  std::optional<UpAxis> file_up{};  // For a format that declares no frame.
  HeightmapLayout heightmap{};
};

struct SceneShape {
  Solid solid;
  std::string name{};
  std::string layer{};
};

struct Scene {
  std::vector<SceneSource> files{};
  std::vector<SceneShape> shapes{};

  std::string engine{};  // If empty, `units` gives the coordinate system.
  std::optional<UpAxis> up{};

  // Without an engine, files that declare their unit and axes are converted to
  // these. If these are unset, the first such file sets them. `units.scale` is
  // recorded in the map, but not applied.
  Units units{};

  Collision collision = Collision::kAll;
  bool fill = false;
  std::vector<std::string> include{};
  std::vector<std::string> exclude{};

  BakeOptions options{.voxel_size = std::nullopt};
};

}  // namespace airlane
