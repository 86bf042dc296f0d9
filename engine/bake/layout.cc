#include "engine/bake/layout.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "engine/bake/detail.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

constexpr int kPaddingVoxels = 8;
constexpr double kGapCoarsening = 4;

// An automatic voxel size aims at no more than this many surface chunks, which
// bake in a few seconds.
constexpr double kTargetChunks = 50'000;

// The default sky is half as high as the level is wide, and at least this many
// radii.
constexpr double kSkyRadii = 100;

// Ground narrower than this many agent radii is treated as an object to fly
// around, not as terrain.
constexpr double kLeastGroundRadii = 6;

// If no agent has a size, the bake aims at a small map that is quick to try
// out. If that leaves the walls fewer than kLeastWallVoxels high, the voxels
// shrink until the walls are twice that many high.
constexpr double kLeastWallVoxels = 4;
constexpr double kPreviewChunks = 500;
constexpr double kVoxelsAcross = 512;

// The greatest of 1, 2, 2.5, 5, 10 and so on that is at most `size`.
double RoundNumberBelow(double size) {
  // Dividing by a power of ten gives the same double as parsing the decimal
  // would.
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
  if (plan.volumes.size() > limits::kVolumes) {
    return absl::InvalidArgumentError(
        absl::StrFormat("a map may have 1 to %d volumes, but has %d",
                        limits::kVolumes, plan.volumes.size()));
  }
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

// Warns of geometry outside every volume. It tests a few points of each piece,
// so it misses a piece that only passes through the gap.
void WarnOfUncovered(const Level& level, const Grid& grid,
                     const BakeOptions& options) {
  const VolumePlan& plan = grid.plan();
  const double slack = level.triangle_error + kWeld * grid.voxel_size();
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
    if (std::ranges::count_if(points, is_covered) < std::ssize(points)) ++count;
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
          : absl::StrFormat("within the bounds, they block at voxel size %s",
                            FormatNumber(plan.gap_voxel_size))));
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
  AIRLANE_RETURN_IF_ERROR(grid.SetVolumes(plan));

  for (size_t i = 0; i < plan.volumes.size(); ++i) {
    const Volume& volume = grid.plan().volumes[i];
    if (volume.voxel_size > plan.volumes[i].voxel_size * (1 - 1e-6)) continue;
    options.Warn(absl::StrFormat(
        "volume \"%s\" gets voxel size %s in place of %s, because each must be "
        "the finest, %s, times a power of two",
        volume.name, FormatNumber(volume.voxel_size),
        FormatNumber(plan.volumes[i].voxel_size), FormatNumber(finest)));
  }
  WarnOfUncovered(level, grid, options);
  return grid;
}

// The voxel size that the smallest agent needs. Infinite if no agent has a
// size.
double VoxelForAgents(const BakeOptions& options) {
  double wanted = kInfinity;
  for (const double radius : options.radii) {
    if (radius > 0) wanted = std::min(wanted, radius / 2);
  }
  for (const Walker& walker : options.walkers) {
    wanted = std::min(wanted, walker.height / 4);
    if (walker.radius > 0) wanted = std::min(wanted, walker.radius / 2);
  }
  return wanted;
}

// The smallest voxel size that a grid over `box` can have, with a margin for
// rounding down.
double FinestFor(const Aabb& box) {
  return 4 * MaxComponent(box.size()) / limits::kVoxelsPerAxis;
}

double Rounded(double size) {
  return size >= limits::kSmallestVoxel && size <= limits::kMagnitude
             ? RoundNumberBelow(size)
             : 1;
}

double OneVoxelFor(const Level& level, const BakeOptions& options,
                   const Aabb& box) {
  if (level.is_only_voxels()) return level.voxels->cell_size;
  const auto size_for = [area = level.AreaWithin(box)](double chunks) {
    return std::sqrt(area / chunks) / kChunkSide;
  };
  double wanted = VoxelForAgents(options);
  if (wanted == kInfinity) {
    wanted = std::max(MaxComponent(box.size()) / kVoxelsAcross,
                      size_for(kPreviewChunks));
  }
  if (level.voxels) wanted = std::min(wanted, level.voxels->cell_size);
  // The factor of 2 is because rounding down may halve the size.
  return Rounded(
      std::max({wanted, FinestFor(box), 2 * size_for(kTargetChunks)}));
}

// The level's ground, unless an agent has too little room within its edges.
std::optional<Terrain> GroundFor(const PlumbLine& plumb, double radius) {
  const std::optional<Terrain> terrain = FindTerrain(plumb);
  if (!terrain) return std::nullopt;
  Vec3 size = terrain->bounds.size();
  size[plumb.up()] = kInfinity;
  return MinComponent(size) >= kLeastGroundRadii * radius ? terrain
                                                          : std::nullopt;
}

// Lays out a level that was given no volumes.
class DefaultLayout {
 public:
  DefaultLayout(const PlumbLine& plumb, const BakeOptions& options,
                double radius, double tiles)
      : plumb_(plumb),
        level_(plumb.level()),
        options_(options),
        radius_(radius),
        tiles_(tiles),
        terrain_(options.bounds ? std::nullopt : GroundFor(plumb, radius)),
        box_(options.bounds.value_or(terrain_ ? terrain_->bounds
                                              : level_.Bounds())) {}

  absl::StatusOr<Layout> Run(const Vec3& anchor) const {
    AIRLANE_RETURN_IF_ERROR(options_.bounds ? CheckBox("the bounds", box_)
                                            : CheckSizeOfLevel());
    double voxel = options_.voxel_size ? *options_.voxel_size
                                       : OneVoxelFor(level_, options_, box_);
    AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", voxel));
    const Aabb bounds = BoundsFor(voxel);
    const VolumePlan plan =
        options_.voxel_size ? VolumePlan() : ChooseVolumes(bounds, voxel);
    if (plan != VolumePlan()) {
      voxel = plan.volumes.empty() ? plan.gap_voxel_size
                                   : plan.volumes.front().voxel_size;
    }
    AIRLANE_ASSIGN_OR_RETURN(Grid grid, Grid::Create(bounds, voxel, anchor));
    if (voxel < plan.gap_voxel_size) {
      AIRLANE_RETURN_IF_ERROR(grid.SetVolumes(plan));
    }
    return Layout{std::move(grid), terrain_};
  }

 private:
  absl::Status CheckSizeOfLevel() const {
    if (box_.empty()) {
      return absl::InvalidArgumentError(
          "the level has no geometry, so it needs bounds");
    }
    if (MaxComponent(box_.size()) + options_.padding >= 2 * radius_) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(absl::StrFormat(
        "the level measures %s, which is smaller than an agent of radius %s; "
        "if the two are in different units, convert the level with --scale",
        ToString(box_.size()), FormatNumber(radius_)));
  }

  Aabb BoundsFor(double voxel) const {
    if (options_.bounds || level_.is_only_voxels()) return box_;
    const int up = plumb_.up();
    const double padding =
        std::max(options_.padding, radius_ + kPaddingVoxels * voxel);
    Aabb bounds = box_;
    if (terrain_) {
      bounds = box_.Grown(options_.padding);
      // Walkers need their floors within the bounds.
      bounds.lo[up] = box_.lo[up] - voxel;
    } else {
      bounds = box_.Grown(padding);
    }
    // A walker can then stand on an obstacle of its own height anywhere.
    double tallest = 0;
    for (const Walker& walker : options_.walkers) {
      tallest = std::max(tallest, walker.height);
    }
    bounds.hi[up] =
        box_.hi[up] + std::max({MaxComponent(box_.size()) / 2,
                                kSkyRadii * radius_, padding + tallest});
    return bounds;
  }

  // If no agent has a size, the height of the walls hints at the size of the
  // doors.
  double WantedVoxel(double uniform) const {
    const double for_agents = VoxelForAgents(options_);
    if (for_agents != kInfinity || !terrain_) return for_agents;
    const double coarsest = WallHeight(plumb_, box_) / kLeastWallVoxels;
    return uniform > coarsest ? coarsest / 2 : uniform;
  }

  // Returns an empty plan if the `uniform` voxel size will do everywhere. For a
  // level with no detail, the plan has a gap voxel size but no volumes.
  VolumePlan ChooseVolumes(const Aabb& bounds, double uniform) const {
    const double wanted = WantedVoxel(uniform);
    if (uniform <= wanted || level_.is_only_voxels()) return {};
    const double fine =
        Rounded(std::max({wanted, FinestFor(bounds),
                          2 * std::ldexp(uniform, -limits::kCoarsening)}));
    int doublings = 1;
    while (std::ldexp(fine, doublings) < uniform) ++doublings;
    const double coarse = std::ldexp(fine, doublings);
    VolumePlan plan =
        PlanForDetail(plumb_, {bounds, radius_, fine, coarse,
                               kTargetChunks * tiles_, options_.threads});
    if (!plan.volumes.empty() &&
        plan.volumes.front().voxel_size > wanted * (1 + 1e-6)) {
      options_.Warn(absl::StrFormat(
          "the level is too large for the voxels that its agents call for, so "
          "it gets voxel size %s, which may shut gaps up to five voxels wider "
          "than an agent; give --volume where the gaps are, or a smaller "
          "--voxel-size",
          FormatNumber(plan.volumes.front().voxel_size)));
    }
    return plan;
  }

  const PlumbLine& plumb_;
  const Level& level_;
  const BakeOptions& options_;
  const double radius_;  // The largest agent radius.
  const double tiles_;
  const std::optional<Terrain> terrain_;
  const Aabb box_;  // The bounds of what is to be baked.
};

}  // namespace

double ChooseVoxelSize(const Level& level, const BakeOptions& options) {
  return OneVoxelFor(level, options,
                     options.plan.volumes.empty()
                         ? options.bounds.value_or(level.Bounds())
                         : BoxRound(options.plan));
}

absl::StatusOr<Layout> LayOut(const PlumbLine& plumb,
                              const BakeOptions& options, double tiles) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("padding", options.padding));
  const Level& level = plumb.level();
  const double radius = std::ranges::max(options.radii);
  const Vec3 anchor = level.voxels ? level.voxels->origin : Vec3(0);
  if (options.plan == VolumePlan()) {
    return DefaultLayout(plumb, options, radius, tiles).Run(anchor);
  }
  if (options.plan.volumes.empty()) {
    return absl::InvalidArgumentError(
        "there is no gap to set, because there is no volume");
  }
  const double voxel_size = options.voxel_size
                                ? *options.voxel_size
                                : ChooseVoxelSize(level, options);
  AIRLANE_RETURN_IF_ERROR(CheckPositive("voxel size", voxel_size));
  AIRLANE_ASSIGN_OR_RETURN(
      Grid grid, LayOutVolumes(level, options, voxel_size, radius, anchor));
  return Layout{std::move(grid),
                options.bounds ? std::nullopt : FindTerrain(plumb)};
}

}  // namespace airlane
