// The C API's maps: baking, loading and saving.

#include <atomic>
#include <future>

#include "client/c/held_map.h"
#include "client/c/shapes.h"
#include "engine/bake/bake.h"
#include "engine/base/limits.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/format/tile_files.h"

namespace airlane::c_api {
namespace {

using MapHandles = Handles<HeldMap>;

absl::StatusOr<BakeOptions> BakeOptionsOf(const airlane_bake_options& given) {
  BakeOptions options{.voxel_size = UnlessZero(given.voxel_size),
                      .bounds = UnlessZero(given.bounds),
                      .padding = given.padding};
  AIRLANE_ASSIGN_OR_RETURN(const auto radii,
                           ReadArray("radii", given.radii, given.radius_count));
  if (!radii.empty()) options.radii.assign(radii.begin(), radii.end());
  AIRLANE_ASSIGN_OR_RETURN(
      const auto walkers,
      ReadArray("walkers", given.walkers, given.walker_count));
  for (const airlane_walker& each : walkers) {
    options.walkers.push_back(
        {each.radius, each.height, each.step,
         UnlessZero(each.max_slope).value_or(kDefaultSlope)});
  }
  AIRLANE_ASSIGN_OR_RETURN(options.seeds,
                           ReadPoints("seeds", given.seeds, given.seed_count));
  if (given.threads != 0) {
    options.threads = static_cast<int>(
        std::clamp<int64_t>(given.threads, -1, limits::kThreads));
  }
  return options;
}

using HeldMapPtr = std::shared_ptr<HeldMap>;

absl::StatusOr<HeldMapPtr> Decode(std::string file,
                                  const std::filesystem::path& path,
                                  std::string warnings = "") {
  AIRLANE_ASSIGN_OR_RETURN(auto map, DecodeAirmap(file));
  if (path.empty() && !map->tiling().empty()) {
    return absl::InvalidArgumentError(
        "a level in tiles must be loaded from its path, since its tiles lie "
        "beside it");
  }
  std::error_code ignored;
  return std::make_shared<HeldMap>(std::move(map), std::move(file),
                                   std::move(warnings),
                                   std::filesystem::absolute(path, ignored));
}

// It reads `warnings` once the bake has ended.
using Baker = absl::FunctionRef<absl::StatusOr<HeldMapPtr>(
    Level, const BakeOptions&, const std::string& warnings)>;

// The bake runs on another thread, so that the callback can run on the
// caller's. Interpreters and game engines care which thread calls them.
absl::StatusOr<std::shared_ptr<HeldMap>> BakeWithProgress(
    Level level, const airlane_bake_options& given, Baker bake) {
  AIRLANE_ASSIGN_OR_RETURN(BakeOptions options, BakeOptionsOf(given));
  level.up = given.z_up != 0 ? UpAxis::kZ : UpAxis::kY;
  std::atomic<double> done = 0;
  std::atomic<bool> is_cancelled = false;
  std::string warnings;
  options.progress = [&](double share) { done = share; };
  options.interrupt = [&] { return is_cancelled.load(); };
  options.warn = [&](const std::string& warning) {
    absl::StrAppend(&warnings, warning, "\n");
  };
  auto baking = std::async(std::launch::async, [&] {
    return bake(std::move(level), options, warnings);
  });
  while (given.progress != nullptr) {
    if (given.progress(given.user, done) != 0) {
      is_cancelled = true;
      baking.wait();
      return absl::CancelledError("the bake was cancelled");
    }
    if (baking.wait_for(std::chrono::milliseconds(50)) ==
        std::future_status::ready) {
      break;
    }
  }
  return baking.get();
}

// Runs the body of a C function that makes a map.
airlane_error MakeMap(airlane_map* out,
                      absl::FunctionRef<absl::StatusOr<HeldMapPtr>()> make) {
  return Guard([&] {
    AIRLANE_RETURN_IF_ERROR(CheckPointer("map", out));
    AIRLANE_ASSIGN_OR_RETURN(HeldMapPtr held, make());
    out->id = MapHandles::All().Add(std::move(held));
    return absl::OkStatus();
  });
}

airlane_error BakeMap(const airlane_shape* shapes, size_t count,
                      const airlane_bake_options* options, airlane_map* out,
                      Baker bake) {
  return MakeMap(out, [&]() -> absl::StatusOr<HeldMapPtr> {
    AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
    AIRLANE_ASSIGN_OR_RETURN(Level level, ReadLevel(shapes, count));
    return BakeWithProgress(std::move(level), given, bake);
  });
}

// Windows would take plain bytes to be in its own code page.
std::filesystem::path PathOf(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

}  // namespace

extern "C" {

AIRLANE_API airlane_error airlane_bake(const airlane_shape* shapes,
                                       size_t count,
                                       const airlane_bake_options* options,
                                       airlane_map* map) {
  return BakeMap(
      shapes, count, options, map,
      [](Level level, const BakeOptions& settings,
         const std::string& warnings) -> absl::StatusOr<HeldMapPtr> {
        AIRLANE_ASSIGN_OR_RETURN(auto baked, Bake(std::move(level), settings));
        AIRLANE_ASSIGN_OR_RETURN(std::string file, EncodeAirmap(*baked));
        return std::make_shared<HeldMap>(std::move(baked), std::move(file),
                                         warnings);
      });
}

AIRLANE_API airlane_error
airlane_bake_tiles(const airlane_shape* shapes, size_t count,
                   const airlane_bake_options* options, double tile_size,
                   const char* path, airlane_map* map) {
  return BakeMap(
      shapes, count, options, map,
      [&](const Level& level, const BakeOptions& settings,
          const std::string& warnings) -> absl::StatusOr<HeldMapPtr> {
        AIRLANE_RETURN_IF_ERROR(CheckPointer("path", path));
        AIRLANE_RETURN_IF_ERROR(
            BakeTiles(level, settings, tile_size, PathOf(path)).status());
        AIRLANE_ASSIGN_OR_RETURN(std::string file, ReadFile(PathOf(path)));
        return Decode(std::move(file), PathOf(path), warnings);
      });
}

AIRLANE_API airlane_error airlane_load_map(const char* path, airlane_map* map) {
  return MakeMap(map, [&]() -> absl::StatusOr<HeldMapPtr> {
    AIRLANE_RETURN_IF_ERROR(CheckPointer("path", path));
    AIRLANE_ASSIGN_OR_RETURN(std::string file, ReadFile(PathOf(path)));
    return InContext(path, Decode(std::move(file), PathOf(path)));
  });
}

AIRLANE_API airlane_error airlane_decode_map(const void* file, size_t size,
                                             airlane_map* map) {
  return MakeMap(map, [&]() -> absl::StatusOr<HeldMapPtr> {
    AIRLANE_ASSIGN_OR_RETURN(
        const auto bytes,
        ReadArray("file", static_cast<const char*>(file), size));
    return Decode({bytes.begin(), bytes.end()}, {});
  });
}

AIRLANE_API airlane_error airlane_save_map(airlane_map map, const char* path) {
  return Guard([&] {
    AIRLANE_RETURN_IF_ERROR(CheckPointer("path", path));
    AIRLANE_ASSIGN_OR_RETURN(const auto held, MapHandles::All().Find(map.id));
    if (!held->tiles().empty()) {
      return absl::FailedPreconditionError(
          "a level in tiles is already on disk; copy its file and its folder");
    }
    return WriteFileAtomically(PathOf(path), held->file());
  });
}

AIRLANE_API airlane_error airlane_get_map_info(airlane_map map,
                                               const airlane_map_info** info) {
  return Guard([&] {
    AIRLANE_RETURN_IF_ERROR(
        CheckPointer("info", static_cast<const void*>(info)));
    AIRLANE_ASSIGN_OR_RETURN(const auto held, MapHandles::All().Find(map.id));
    *info = &held->info();
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_destroy_map(airlane_map map) {
  return Guard([&] { return MapHandles::All().Remove(map.id); });
}

}  // extern "C"
}  // namespace airlane::c_api
