#include "client/import/scene_file.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "client/import/text_rows.h"
#include "client/import/toml_table.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

constexpr double kSceneVersion = 1;

template <typename Value>
void ReadAxis(TomlTable& table, const std::string& key, Value& axis) {
  table.ReadChoice<UpAxis>(key, {{"y", UpAxis::kY}, {"z", UpAxis::kZ}}, axis);
}

void ReadPose(TomlTable& table, Pose& pose) {
  table.Read("at", pose.position);
  table.Read("rotation", pose.rotation);
}

// `instance` gives the defaults for keys that the table lacks.
Instance ReadInstance(TomlTable& table, Instance instance) {
  if (double factor = 1; table.IsList("scale")) {
    table.Read("scale", instance.scale);
  } else if (table.Read("scale", factor)) {
    instance.scale = Vec3(factor);
  }
  if (MinComponent(glm::abs(instance.scale)) == 0) {
    table.Fail("`scale` must not be zero");
  }
  ReadPose(table, instance.pose);
  return instance;
}

SceneSource ReadSource(TomlTable& table, const std::filesystem::path& folder) {
  SceneSource source{.path = {}, .instances = {}};
  std::string path;
  const bool has_path = table.Read("path", path);
  std::replace(path.begin(), path.end(), '\\', '/');  // As written on Windows.
  source.path = folder / path;
  table.Read("layer", source.layer);
  table.ReadChoice("collision", CollisionsByName(), source.collision);
  table.Read("fill", source.fill);
  ReadAxis(table, "file_up", source.file_up);
  table.Read("spacing", source.heightmap.spacing);
  table.Read("height_range", source.heightmap.height_range);
  table.Read("raw_size", source.heightmap.raw_size);
  table.Read("big_endian", source.heightmap.big_endian);

  const Instance common = ReadInstance(table, {});
  table.ForEach("instance", [&](TomlTable& each) {
    source.instances.push_back(ReadInstance(each, common));
  });
  if (source.instances.empty()) source.instances = {common};
  table.RefuseOtherKeys();
  if (!has_path) table.Fail("a file needs a `path`");
  return source;
}

void ReadShape(TomlTable& table, Scene& scene) {
  std::vector<Shape> shapes;
  if (Sphere sphere; table.Read("sphere", sphere.radius)) {
    shapes.emplace_back(sphere);
  }
  if (Cuboid cuboid; table.Read("box", cuboid.size)) {
    shapes.emplace_back(cuboid);
  }
  if (std::array<double, 2> n{}; table.Read("capsule", n)) {
    shapes.emplace_back(Capsule{n[0], n[1]});
  }
  if (Hull hull; table.Read("hull", hull.points)) shapes.emplace_back(hull);
  Pose pose;
  ReadPose(table, pose);
  std::string name;
  std::string layer;
  table.Read("name", name);
  table.Read("layer", layer);
  table.RefuseOtherKeys();

  const absl::StatusOr<Solid> solid =
      shapes.size() == 1
          ? Solid::Create(shapes.front(), pose)
          : absl::InvalidArgumentError(
                "a shape needs one of `sphere`, `box`, `capsule` and `hull`");
  if (solid.ok()) {
    scene.shapes.push_back({*solid, name, layer});
  } else {
    table.Fail(solid.status().message());
  }
}

void ReadVolume(TomlTable& table, std::vector<Volume>& volumes) {
  Volume volume{absl::StrCat("volume-", volumes.size() + 1), {}};
  table.Read("name", volume.name);
  const bool has_size = table.Read("voxel_size", volume.voxel_size);
  const bool has_bounds = table.Read("bounds", volume.bounds);
  table.RefuseOtherKeys();
  absl::Status status =
      has_bounds ? CheckBox("the volume", volume.bounds)
                 : absl::InvalidArgumentError("a volume needs `bounds`");
  if (has_size) status.Update(CheckPositive("`voxel_size`", volume.voxel_size));
  if (!status.ok()) table.Fail(status.message());
  volumes.push_back(volume);
}

void ReadWalker(TomlTable& table, std::vector<Walker>& walkers) {
  Walker walker;
  const bool has_radius = table.Read("radius", walker.radius);
  const bool has_height = table.Read("height", walker.height);
  const bool has_step = table.Read("step", walker.step);
  table.Read("max_slope", walker.max_slope);
  table.RefuseOtherKeys();
  if (!has_radius || !has_height || !has_step) {
    table.Fail("a walker needs `radius`, `height` and `step`");
  } else if (const absl::Status status = CheckWalker(walker); !status.ok()) {
    table.Fail(status.message());
  }
  walkers.push_back(walker);
}

void ReadOptions(TomlTable& table, BakeOptions& options) {
  table.Read("voxel_size", options.voxel_size);
  table.Read("radii", options.radii);
  table.Read("bounds", options.bounds);
  table.Read("seeds", options.seeds);
  table.ReadChoice<Gap>("gap",
                        {{"free", Gap::kFree}, {"blocked", Gap::kBlocked}},
                        options.plan.gap);
  table.Read("gap_voxel_size", options.plan.gap_voxel_size);
  table.ForEach("volume", [&](TomlTable& each) {
    ReadVolume(each, options.plan.volumes);
  });
  table.ForEach("walker",
                [&](TomlTable& each) { ReadWalker(each, options.walkers); });
}

}  // namespace

absl::StatusOr<Scene> ParseSceneFile(absl::string_view text,
                                     const std::filesystem::path& folder) try {
  AIRLANE_RETURN_IF_ERROR(CheckIsText(text));
  const toml::table root =
      toml::parse(absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}}));
  absl::Status status;
  TomlTable table(root, status);
  if (double version = kSceneVersion;
      table.Read("version", version) && version != kSceneVersion) {
    AIRLANE_RETURN_IF_ERROR(status);
    return absl::InvalidArgumentError(
        absl::StrCat("the scene has version ", version,
                     ", and this release reads version ", kSceneVersion));
  }

  Scene scene;
  std::map<std::string, std::string> engines;
  for (const std::string& name : EngineNames()) engines[name] = name;
  table.ReadChoice("engine", engines, scene.engine);
  ReadAxis(table, "up", scene.up);
  table.ReadChoice("collision", CollisionsByName(), scene.collision);
  table.Read("fill", scene.fill);
  table.Read("include", scene.include);
  table.Read("exclude", scene.exclude);
  ReadOptions(table, scene.options);
  table.ForEach("file", [&](TomlTable& each) {
    scene.files.push_back(ReadSource(each, folder));
  });
  table.ForEach("shape", [&](TomlTable& each) { ReadShape(each, scene); });
  table.RefuseOtherKeys();
  AIRLANE_RETURN_IF_ERROR(status);
  return scene;
} catch (const toml::parse_error& error) {
  return absl::InvalidArgumentError(
      absl::StrCat("line ", error.source().begin.line, ": ",
                   std::string(error.description())));
}

}  // namespace airlane
