// The bake command, with and without a server.

#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/answers_json.h"
#include "client/cli/commands.h"
#include "client/cli/crash_notice.h"
#include "client/cli/progress_bar.h"
#include "client/import/model_file.h"
#include "client/import/scene_file.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/format/tile_files.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

template <typename T>
void Append(const std::vector<T>& more, std::vector<T>& list) {
  list.insert(list.end(), more.begin(), more.end());
}

// Applies the command line's options to a scene. They replace its single
// values, radii and walkers, and add to its other lists.
void Override(const LevelArguments& arguments, Scene& scene) {
  const Scene& flags = arguments.scene;
  if (!flags.engine.empty()) scene.engine = flags.engine;
  if (flags.up) scene.up = flags.up;
  scene.collision = arguments.collision.value_or(scene.collision);
  scene.fill = scene.fill || flags.fill;
  Append(flags.include, scene.include);
  Append(flags.exclude, scene.exclude);

  BakeOptions& options = scene.options;
  if (flags.options.voxel_size) options.voxel_size = flags.options.voxel_size;
  if (!flags.options.radii.empty()) options.radii = flags.options.radii;
  if (!flags.options.walkers.empty()) options.walkers = flags.options.walkers;
  for (Walker& walker : options.walkers) {
    walker.max_slope = arguments.max_slope.value_or(walker.max_slope);
  }
  if (flags.options.bounds) options.bounds = flags.options.bounds;
  options.threads = flags.options.threads;
  Append(flags.options.seeds, options.seeds);
  for (Volume volume : flags.options.plan.volumes) {
    volume.name = absl::StrCat("volume-", options.plan.volumes.size() + 1);
    options.plan.volumes.push_back(std::move(volume));
  }
  options.plan.gap = arguments.gap.value_or(options.plan.gap);
  if (const double size = flags.options.plan.gap_voxel_size; size != 0) {
    options.plan.gap_voxel_size = size;
  }
}

absl::StatusOr<Scene> SceneOf(const LevelArguments& arguments) {
  AIRLANE_ASSIGN_OR_RETURN(const Instance instance,
                           arguments.placement.ToInstance());
  std::optional<Scene> scene;
  std::vector<SceneSource> sources;
  for (const std::filesystem::path path : arguments.files) {
    if (ExtensionOf(path) != ".toml") {
      sources.push_back({.path = path,
                         .instances = {instance},
                         .file_up = arguments.file_up,
                         .heightmap = arguments.heightmap});
      continue;
    }
    if (scene) {
      return absl::InvalidArgumentError("a bake takes one scene file at most");
    }
    AIRLANE_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    AIRLANE_ASSIGN_OR_RETURN(
        scene,
        InContext(path.string(), ParseSceneFile(text, path.parent_path())));
  }
  if (sources.empty() && (instance != Instance() || arguments.file_up ||
                          arguments.heightmap != HeightmapLayout())) {
    return absl::InvalidArgumentError(
        "--scale, --offset, --file-up and the heightmap options concern the "
        "files on the command line; a scene's files have keys of their own");
  }
  Scene whole = std::move(scene).value_or(Scene());
  Append(sources, whole.files);
  whole.units.scale = arguments.placement.scale;
  Override(arguments, whole);
  if (arguments.max_slope && whole.options.walkers.empty()) {
    return absl::InvalidArgumentError("--max-slope needs a --walker");
  }
  return whole;
}

// Shows a bake's progress and warnings on standard error.
class BakeReporter {
 public:
  void Attach(BakeOptions& options) {
    options.progress = [this](double share) { bar_.Show(share); };
    options.warn = [this](const std::string& warning) {
      Say("warning: " + warning);
      warnings_.push_back(warning);
    };
  }

  void Say(const std::string& message) {
    bar_.Clear();
    absl::FPrintF(stderr, "airlane: %s\n", message);
  }
  void ClearBar() { bar_.Clear(); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  ProgressBar bar_{"baking"};
  std::vector<std::string> warnings_;
};

absl::StatusOr<ImportedLevel> Import(Scene scene, bool explain,
                                     BakeReporter& reporter,
                                     const Printer& printer) {
  reporter.Attach(scene.options);
  const CrashNotice notice(
      "airlane: a level file is damaged, and its importer crashed; export it "
      "again\n");
  const auto show = [&](const PartReport& part) {
    reporter.ClearBar();
    printer.Show(part);
  };
  return explain ? ImportScene(scene, show) : ImportScene(scene);
}

// Reports the voxel size, if the scene left the bake to choose it.
void ReportChoice(const Scene& scene, double voxel_size, const VolumePlan& plan,
                  BakeReporter& reporter) {
  const std::vector<Volume>& given = scene.options.plan.volumes;
  const auto has_size = [](const Volume& volume) {
    return volume.voxel_size != 0;
  };
  if (scene.options.voxel_size ||
      (!given.empty() && std::ranges::all_of(given, has_size))) {
    return;
  }
  reporter.Say(absl::StrCat(
      "chose voxel size ", FormatNumber(voxel_size),
      given.empty() && !plan.volumes.empty()
          ? absl::StrCat(" in ", plan.volumes.size(),
                         plan.volumes.size() == 1 ? " volume" : " volumes",
                         " round the level's detail, and ",
                         FormatNumber(plan.gap_voxel_size), " elsewhere")
          : "",
      "; --voxel-size sets another"));
}

// Tells the user if the bake treated the level as open ground. That shows in
// the default bounds, which otherwise have a margin on every side of the level.
void ReportGround(const BakeOptions& options, const Aabb& level,
                  const Aabb& bounds, BakeReporter& reporter) {
  if (options.bounds || options.plan != VolumePlan() ||
      bounds.lo.x < level.lo.x) {
    return;
  }
  reporter.Say(
      "took the level for open ground, so nothing flies under or beside it; "
      "--bounds sets other bounds");
}

absl::Status BakeInTiles(const Scene& scene, const ImportedLevel& imported,
                         double tile_size, const std::string& output,
                         BakeReporter& reporter, const Printer& printer) {
  const auto began = std::chrono::steady_clock::now();
  AIRLANE_ASSIGN_OR_RETURN(
      const TileCounts counts,
      BakeTiles(imported.level, imported.options, tile_size, output));
  const Seconds time = std::chrono::steady_clock::now() - began;
  AIRLANE_ASSIGN_OR_RETURN(const auto frame, ReadMapFile(output));
  const Grid& grid = frame->grid();
  ReportChoice(scene, grid.voxel_size(), grid.plan(), reporter);

  uint64_t largest = 0;
  for (const MapTile& tile : frame->tiling().tiles()) {
    largest = std::max(largest, tile.memory_bytes);
  }
  const double width = std::ldexp(grid.voxel_size(), frame->tiling().level());
  reporter.ClearBar();
  printer.Say(
      absl::StrFormat(
          "baked %s in %.2f s: %d tiles of width %s, in %s\n  %d of them had "
          "not changed; the largest takes %d MiB when loaded",
          output, time.count(), counts.baked + counts.kept, FormatNumber(width),
          TileFileOf(output, "").parent_path().string(), counts.kept,
          (largest >> 20) + 1),
      {{"tiles", counts.baked + counts.kept},
       {"baked_tiles", counts.baked},
       {"tile_size", width},
       {"largest_tile_bytes", largest},
       {"bounds", ToJson(grid.bounds())},
       {"voxel_size", grid.voxel_size()},
       {"bake_seconds", time.count()},
       {"warnings", reporter.warnings()}});
  return absl::OkStatus();
}

}  // namespace

absl::Status RunBake(const LevelArguments& arguments, const std::string& output,
                     const Printer& printer) {
  for (const std::string& file : arguments.files) {
    AIRLANE_RETURN_IF_ERROR(CheckOutput(output, file));
  }
  AIRLANE_ASSIGN_OR_RETURN(const Scene scene, SceneOf(arguments));
  for (const SceneSource& source : scene.files) {
    AIRLANE_RETURN_IF_ERROR(CheckOutput(output, source.path));
  }
  BakeReporter reporter;
  AIRLANE_ASSIGN_OR_RETURN(ImportedLevel imported,
                           Import(scene, arguments.explain, reporter, printer));
  if (arguments.tile_size) {
    return BakeInTiles(scene, imported, *arguments.tile_size, output, reporter,
                       printer);
  }

  const auto began = std::chrono::steady_clock::now();
  AIRLANE_ASSIGN_OR_RETURN(const std::shared_ptr<const Map> map,
                           Bake(std::move(imported.level), imported.options));
  const auto time = std::chrono::steady_clock::now() - began;
  if (!map->level().is_only_voxels()) {
    ReportChoice(scene, map->grid().voxel_size(), map->grid().plan(), reporter);
    ReportGround(imported.options, map->level().Bounds(), map->grid().bounds(),
                 reporter);
  }

  AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*map));
  AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(output, file));
  reporter.ClearBar();
  printer.Show(BakeReport{*map, time, output, file.size(),
                          imported.degenerate_triangles, reporter.warnings()});
  return absl::OkStatus();
}

absl::Status RunRemoteBake(Client& client, const std::string& name,
                           const LevelArguments& arguments,
                           const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const Scene scene, SceneOf(arguments));
  BakeReporter reporter;
  AIRLANE_ASSIGN_OR_RETURN(const ImportedLevel imported,
                           Import(scene, arguments.explain, reporter, printer));
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo map,
      client.BakeMap(name, imported.level, imported.options));
  if (!imported.level.is_only_voxels()) {
    ReportChoice(scene, map.voxel_size, map.plan, reporter);
    ReportGround(imported.options, imported.level.Bounds(), map.bounds,
                 reporter);
  }
  reporter.ClearBar();
  printer.Show(map);
  return absl::OkStatus();
}

}  // namespace airlane
