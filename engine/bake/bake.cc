#include "engine/bake/bake.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/bake/voxelize.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

constexpr int kPaddingVoxels = 8;

// A chunk on a slanted or curved surface, with its boxes, portals and
// landmarks, at the peak of the bake.
constexpr double kBytesPerChunk = 8192;

// The share of a layer's time that goes to voxels rather than to its graph.
constexpr double kVoxelShare = 0.6;

absl::StatusOr<std::vector<double>> DistinctRadii(std::vector<double> radii) {
  for (const double radius : radii) {
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", radius));
  }
  std::sort(radii.begin(), radii.end());
  radii.erase(std::unique(radii.begin(), radii.end()), radii.end());
  if (radii.empty() || radii.size() > limits::kLayers) {
    return absl::InvalidArgumentError(
        absl::StrCat("a map needs 1 to ", limits::kLayers, " radii, but has ",
                     radii.size()));
  }
  return radii;
}

absl::StatusOr<Grid> ChooseGrid(const Level& level, const BakeOptions& options,
                                double largest_radius) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", options.voxel_size));
  const Vec3 anchor = level.voxels ? level.voxels->origin : Vec3(0);
  if (options.bounds) {
    return Grid::Create(*options.bounds, options.voxel_size, anchor);
  }
  const Aabb bounds = level.Bounds();
  if (bounds.empty()) {
    return absl::InvalidArgumentError(
        "the level has no geometry, so it needs bounds");
  }
  const double padding =
      level.voxels ? 0 : largest_radius + kPaddingVoxels * options.voxel_size;
  return Grid::Create(bounds.Grown(padding), options.voxel_size, anchor);
}

absl::Status OutOfMemory(const BakeOptions& options, double chunks) {
  constexpr double kGiB = 1 << 30;
  return absl::ResourceExhaustedError(
      absl::StrFormat("voxel size %g would need about %.3g GiB of memory or "
                      "more, and %.3g GiB is "
                      "available; raise the voxel size or shrink the bounds",
                      options.voxel_size, chunks * kBytesPerChunk / kGiB,
                      static_cast<double>(options.memory_limit_bytes) / kGiB));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Map>> Bake(Level level,
                                                const BakeOptions& options) {
  AIRLANE_RETURN_IF_ERROR(level.Check());
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<double> radii,
                           DistinctRadii(options.radii));
  AIRLANE_ASSIGN_OR_RETURN(const Grid grid,
                           ChooseGrid(level, options, radii.back()));
  if (grid.Extent(radii.back()).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the bounds leave no room for radius ", radii.back(),
                     " at voxel size ", options.voxel_size));
  }

  const Voxelizer voxelizer(level, grid);
  const auto layer_count = static_cast<double>(radii.size());
  const double max_chunks =
      static_cast<double>(options.memory_limit_bytes) / kBytesPerChunk;
  if (const double chunks = voxelizer.EstimateChunks() * layer_count;
      chunks > max_chunks) {
    return OutOfMemory(options, chunks);
  }

  std::vector<Layer> layers;
  const auto report = [&](double share_of_layer) {
    if (!options.progress) return;
    options.progress((static_cast<double>(layers.size()) + share_of_layer) /
                     layer_count);
  };
  for (const double radius : radii) {
    absl::StatusOr<Octree> tree = voxelizer.Run(
        radius, static_cast<size_t>(max_chunks / layer_count), options.threads,
        [&](double share) { report(share * kVoxelShare); });
    if (!tree.ok()) return OutOfMemory(options, max_chunks);
    layers.emplace_back(radius, *std::move(tree), options.threads);
    report(0);
  }
  return std::make_shared<const Map>(std::move(level), grid, std::move(layers));
}

}  // namespace airlane
