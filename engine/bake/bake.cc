#include "engine/bake/bake.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/bake/bake_check.h"
#include "engine/bake/layout.h"
#include "engine/bake/map.h"
#include "engine/bake/pruner.h"
#include "engine/bake/voxelize.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// The share of a layer's time that goes to voxels rather than to its graph.
constexpr double kVoxelShare = 0.6;

absl::Status OutOfMemory(const Grid& grid, const BakeOptions& options,
                         double chunks) {
  constexpr double kGiB = 1 << 30;
  return absl::ResourceExhaustedError(absl::StrFormat(
      "voxel size %s would need about %.1f GiB of memory or more, and %.3g GiB "
      "is available; raise the voxel size or shrink the bounds",
      FormatNumber(grid.voxel_size()), chunks * kBakeBytesPerChunk / kGiB,
      static_cast<double>(options.memory_limit_bytes) / kGiB));
}

void WarnOfWalkersWithoutGround(const Map& map, const BakeOptions& options) {
  for (size_t i = 0; i < map.walkers().size(); ++i) {
    if (map.surfaces()->ground(i).totals().cells > 0) continue;
    options.Warn(absl::StrFormat(
        "walker %s can stand nowhere; check that %s is up, and that the floors "
        "are within the bounds",
        ToString(map.walkers()[i]), map.level().up == UpAxis::kZ ? "z" : "y"));
  }
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Map>> Bake(Level level,
                                                const BakeOptions& options) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<double> radii,
                           CheckBake(level, options));
  LevelIndex index(level);
  const PlumbLine plumb(level, index);
  AIRLANE_ASSIGN_OR_RETURN(const Layout layout, LayOut(plumb, options));
  const Grid& grid = layout.grid;
  if (grid.Extent(radii.back()).empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the bounds leave no room for radius ", FormatNumber(radii.back()),
        " at voxel size ", FormatNumber(grid.voxel_size()),
        "; widen them, or if the level is in other units, give --scale"));
  }

  AIRLANE_ASSIGN_OR_RETURN(std::vector<Walker> walkers,
                           ArrangeWalkers(options.walkers, grid.voxel_size()));

  // For memory and progress, the walkers' surfaces count as one more layer.
  const Voxelizer voxelizer(level, grid, radii.back());
  const auto layer_count =
      static_cast<double>(radii.size() + (walkers.empty() ? 0 : 1));
  const double max_chunks =
      static_cast<double>(options.memory_limit_bytes) / kBakeBytesPerChunk;
  if (const double chunks = voxelizer.EstimateChunks() * layer_count;
      chunks > max_chunks) {
    return OutOfMemory(grid, options, chunks);
  }

  std::vector<Layer> layers;
  const auto report = [&](double share_of_layer) {
    if (!options.progress) return;
    options.progress((static_cast<double>(layers.size()) + share_of_layer) /
                     layer_count);
  };
  const auto interrupt = [&] {
    return options.interrupt && options.interrupt();
  };
  const Pruner pruner(plumb, layout, options);
  const auto tree_for = [&](double radius) -> absl::StatusOr<Octree> {
    absl::StatusOr<Octree> drawn = voxelizer.Run(
        radius, static_cast<size_t>(max_chunks / layer_count), options.threads,
        [&](double share) { report(share * kVoxelShare); }, interrupt);
    if (absl::IsResourceExhausted(drawn.status())) {
      return OutOfMemory(grid, options, max_chunks);
    }
    AIRLANE_RETURN_IF_ERROR(drawn.status());
    return pruner.Prune(*std::move(drawn), radius, interrupt);
  };
  for (const double radius : radii) {
    AIRLANE_ASSIGN_OR_RETURN(Octree tree, tree_for(radius));
    AIRLANE_ASSIGN_OR_RETURN(
        Layer layer,
        Layer::Build(radius, std::move(tree), options.threads, interrupt));
    if (layer.graph().size() == 0) {
      options.Warn(absl::StrFormat(
          "radius %s fits nowhere within the bounds; widen them",
          FormatNumber(radius)));
    }
    layers.push_back(std::move(layer));
    report(0);
  }
  if (walkers.empty()) {
    return std::make_shared<const Map>(std::move(level), std::move(index), grid,
                                       std::move(layers));
  }

  AIRLANE_ASSIGN_OR_RETURN(
      Octree solids, radii.front() == 0 ? layers.front().tree() : tree_for(0));
  auto map = std::make_shared<Map>(std::move(level), std::move(index), grid,
                                   std::move(layers));
  AIRLANE_RETURN_IF_ERROR(map->AddSurfaces(
      std::move(solids), std::move(walkers), options.threads,
      options.memory_limit_bytes -
          std::min(options.memory_limit_bytes, map->MemoryBytes()),
      interrupt));
  WarnOfWalkersWithoutGround(*map, options);
  if (options.progress) options.progress(1);
  return map;
}

}  // namespace airlane
