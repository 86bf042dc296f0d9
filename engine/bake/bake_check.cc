#include "engine/bake/bake_check.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

absl::StatusOr<std::vector<double>> DistinctRadii(std::vector<double> radii) {
  for (const double radius : radii) {
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", radius));
  }
  std::ranges::sort(radii);
  radii.erase(std::unique(radii.begin(), radii.end()), radii.end());
  if (radii.empty() || radii.size() > limits::kLayers) {
    return absl::InvalidArgumentError(
        absl::StrCat("a map needs 1 to ", limits::kLayers, " radii, but has ",
                     radii.size()));
  }
  return radii;
}

absl::Status CheckSeeds(const std::vector<Vec3>& seeds) {
  for (const Vec3& seed : seeds) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint("a seed", seed));
  }
  if (seeds.size() <= limits::kSeeds) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a bake may have at most ", limits::kSeeds, " seeds"));
}

absl::Status CheckFilled(const std::vector<TriangleRange>& objects) {
  for (size_t i = 1; i < objects.size(); ++i) {
    const TriangleRange& before = objects[i - 1];
    if (objects[i].first < before.first ||
        objects[i].first - before.first < before.count) {
      return absl::InvalidArgumentError(
          "the ranges to fill must be in order, and must not overlap");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<double>> CheckBake(const Level& level,
                                              const BakeOptions& options) {
  AIRLANE_RETURN_IF_ERROR(level.Check());
  AIRLANE_ASSIGN_OR_RETURN(std::vector<double> radii,
                           DistinctRadii(options.radii));
  AIRLANE_RETURN_IF_ERROR(CheckSeeds(options.seeds));
  for (const Walker& walker : options.walkers) {
    AIRLANE_RETURN_IF_ERROR(CheckWalker(walker));
  }
  AIRLANE_RETURN_IF_ERROR(CheckFilled(options.filled));
  return radii;
}

}  // namespace airlane
