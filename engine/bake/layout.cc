#include "engine/bake/layout.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/surface/plan.h"

namespace airlane {
namespace {

constexpr int kPaddingVoxels = 8;
constexpr double kGapCoarsening = 4;

// A chosen voxel size aims at no more chunks of surface than these, which bake
// in some seconds.
constexpr double kComfortableChunks = 50'000;

// With no radius to go by, it aims at a map that is quick to try.
constexpr double kUnguidedChunks = 500;
constexpr double kVoxelsAcross = 512;

// The greatest of 1, 2, 2.5, 5, 10 and so on that is at most `size`.
double RoundNumberBelow(double size) {
  // Dividing by a power of ten gives the double that its digits would.
  const double scale = std::pow(10, 3 - std::floor(std::log10(size)));
  for (const double digits : {10'000, 5000, 2500, 2000}) {
    if (digits / scale <= size * (1 + 1e-6)) return digits / scale;
  }
  return 1000 / scale;
}

Aabb BoxRound(const VolumePlan& plan) {
  Aabb box;
  for (const Volume& volume : plan.volumes) box.Include(volume.bounds);
  return box;
}

absl::StatusOr<VolumePlan> WithDefaults(VolumePlan plan, double voxel_size) {
  double coarsest = 0;
  for (Volume& volume : plan.volumes) {
    const std::string which = absl::StrFormat("volume \"%s\"", volume.name);
    if (volume.voxel_size == 0) volume.voxel_size = voxel_size;
    AIRLANE_RETURN_IF_ERROR(
        InContext(which, CheckPositive("voxel size", volume.voxel_size)));
    AIRLANE_RETURN_IF_ERROR(CheckBox(which, volume.bounds));
    coarsest = std::max(coarsest, volume.voxel_size);
  }
  if (plan.gap == Gap::kBlocked) {
    plan.gap_voxel_size = coarsest;
  } else if (plan.gap_voxel_size == 0) {
    plan.gap_voxel_size = kGapCoarsening * coarsest;
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckPositive("the gap's voxel size", plan.gap_voxel_size));
  return plan;
}

// Samples each piece, so it misses one that only crosses the gap.
void WarnOfUncovered(const Level& level, const Grid& grid,
                     const BakeOptions& options) {
  const VolumePlan& plan = grid.plan();
  const double slack = level.triangle_error + kClearance * grid.voxel_size();
  size_t count = 0;
  Aabb uncovered;
  size_t last = 0;  // The next point is likely to be in the same volume.
  const auto is_covered = [&](const Vec3& point) {
    for (size_t tried = 0; tried < plan.volumes.size(); ++tried) {
      if (plan.volumes[last].bounds.Grown(slack).Contains(point)) return true;
      last = (last + 1) % plan.volumes.size();
    }
    uncovered.Include({point, point});
    return false;
  };
  const auto check = [&](std::initializer_list<Vec3> points) {
    if (std::count_if(points.begin(), points.end(), is_covered) <
        std::ssize(points)) {
      ++count;
    }
  };
  const auto check_box = [&](const Aabb& box) {
    check({box.lo, box.center(), box.hi});
  };
  for (const Triangle& triangle : level.triangles) {
    const auto& [a, b, c] = triangle.corners;
    check({a, b, c, (a + b + c) / 3.0});
  }
  for (const Solid& solid : level.solids) check_box(solid.bounds());
  if (level.voxels) {
    for (const Aabb& block : level.voxels->SolidBlocks()) check_box(block);
  }
  if (count == 0) return;
  options.Warn(absl::StrFormat(
      "%d of the level's triangles and shapes reach outside every volume, "
      "between %s and %s; %s",
      count, ToString(uncovered.lo), ToString(uncovered.hi),
      plan.gap == Gap::kBlocked || !uncovered.Touches(grid.bounds())
          ? "nothing can fly there"
          : absl::StrFormat("within the bounds, they block at voxel size %g",
                            plan.gap_voxel_size)));
}

absl::StatusOr<Grid> LayOutVolumes(const Level& level,
                                   const BakeOptions& options,
                                   double voxel_size, double radius,
                                   const Vec3& anchor) {
  AIRLANE_ASSIGN_OR_RETURN(const VolumePlan plan,
                           WithDefaults(options.plan, voxel_size));
  double finest = plan.gap_voxel_size;
  for (const Volume& volume : plan.volumes) {
    finest = std::min(finest, volume.voxel_size);
  }
  const double padding = plan.gap == Gap::kBlocked
                             ? 0
                             : radius + kPaddingVoxels * plan.gap_voxel_size;
  AIRLANE_ASSIGN_OR_RETURN(
      Grid grid,
      Grid::Create(options.bounds.value_or(BoxRound(plan).Grown(padding)),
                   finest, anchor));
  AIRLANE_RETURN_IF_ERROR(grid.Divide(plan));

  for (size_t i = 0; i < plan.volumes.size(); ++i) {
    const Volume& volume = grid.plan().volumes[i];
    if (volume.voxel_size > plan.volumes[i].voxel_size * (1 - 1e-6)) continue;
    options.Warn(absl::StrFormat(
        "volume \"%s\" gets voxel size %g in place of %g, because each must be "
        "the finest, %g, times a power of two",
        volume.name, volume.voxel_size, plan.volumes[i].voxel_size, finest));
  }
  WarnOfUncovered(level, grid, options);
  return grid;
}

}  // namespace

double ChooseVoxelSize(const Level& level, const BakeOptions& options) {
  if (level.is_only_voxels()) return level.voxels->cell_size;
  const Aabb box = options.plan.volumes.empty()
                       ? options.bounds.value_or(level.Bounds())
                       : BoxRound(options.plan);
  const double length = MaxComponent(box.size());
  double wanted = kInfinity;
  for (const double radius : options.radii) {
    if (radius > 0) wanted = std::min(wanted, radius / 2);
  }
  for (const Walker& walker : options.walkers) {
    wanted = std::min(wanted, walker.height / 4);
    if (walker.radius > 0) wanted = std::min(wanted, walker.radius / 2);
  }
  const auto size_for = [area = level.AreaWithin(box)](double chunks) {
    return std::sqrt(area / chunks) / kChunkSide;
  };
  if (wanted == kInfinity) {
    wanted = std::max(length / kVoxelsAcross, size_for(kUnguidedChunks));
  }
  if (level.voxels) wanted = std::min(wanted, level.voxels->cell_size);

  // Rounding down may halve it.
  const double least = 2 * std::max(length / limits::kVoxelsPerAxis * 2,
                                    size_for(kComfortableChunks));
  const double size = std::max(wanted, least);
  return size >= limits::kSmallestVoxel && size <= limits::kMagnitude
             ? RoundNumberBelow(size)
             : 1;
}

absl::StatusOr<Grid> LayOutGrid(const Level& level,
                                const BakeOptions& options) {
  const double voxel_size = options.voxel_size
                                ? *options.voxel_size
                                : ChooseVoxelSize(level, options);
  AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", voxel_size));
  const double radius =
      *std::max_element(options.radii.begin(), options.radii.end());
  const Vec3 anchor = level.voxels ? level.voxels->origin : Vec3(0);
  if (!options.plan.volumes.empty()) {
    return LayOutVolumes(level, options, voxel_size, radius, anchor);
  }
  if (options.plan != VolumePlan()) {
    return absl::InvalidArgumentError(
        "there is no gap to set, because there is no volume");
  }
  if (options.bounds) return Grid::Create(*options.bounds, voxel_size, anchor);
  const Aabb bounds = level.Bounds();
  if (bounds.empty()) {
    return absl::InvalidArgumentError(
        "the level has no geometry, so it needs bounds");
  }
  if (level.is_only_voxels()) return Grid::Create(bounds, voxel_size, anchor);
  Aabb padded = bounds.Grown(radius + kPaddingVoxels * voxel_size);
  // So that an obstacle as tall as a walker can be stood on anywhere.
  double tallest = 0;
  for (const Walker& walker : options.walkers) {
    tallest = std::max(tallest, walker.height);
  }
  padded.hi[Axes(level.up).up()] += tallest;
  return Grid::Create(padded, voxel_size, anchor);
}

}  // namespace airlane
