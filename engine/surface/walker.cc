#include "engine/surface/walker.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

absl::Status CheckFits(const Walker& walker, double voxel_size) {
  if (walker.height < voxel_size) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a walker's height, %s, must be at least the voxel size, %s; lower the "
        "voxel size",
        FormatNumber(walker.height), FormatNumber(voxel_size)));
  }
  if (walker.radius > limits::kWalkerRadius * voxel_size ||
      walker.height > limits::kWalkerHeight * voxel_size) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a walker's radius may be at most %d voxels and its height %d, but "
        "they are %s and %s; raise the voxel size",
        limits::kWalkerRadius, limits::kWalkerHeight,
        FormatNumber(walker.radius / voxel_size),
        FormatNumber(walker.height / voxel_size)));
  }
  return absl::OkStatus();
}

// Forgives float rounding: a game's 0.4F is slightly above 0.4.
bool AtMost(double a, double b) { return a <= b * (1 + 1e-6); }

}  // namespace

std::string ToString(const Walker& walker) {
  return absl::StrFormat("%s,%s,%s on slopes up to %s degrees",
                         FormatNumber(walker.radius),
                         FormatNumber(walker.height), FormatNumber(walker.step),
                         FormatNumber(walker.max_slope));
}

absl::Status CheckSlope(double max_slope) {
  if (max_slope >= 0 && max_slope <= limits::kSlope) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("max_slope must be from 0 to %s degrees, but is %s",
                      FormatNumber(limits::kSlope), FormatNumber(max_slope)));
}

absl::Status CheckWalker(const Walker& walker) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a walker's radius", walker.radius));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("a walker's height", walker.height));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a walker's step", walker.step));
  if (walker.step >= walker.height) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a walker's step, %s, must be below its height, %s",
        FormatNumber(walker.step), FormatNumber(walker.height)));
  }
  return CheckSlope(walker.max_slope);
}

absl::StatusOr<std::vector<Walker>> ArrangeWalkers(std::vector<Walker> walkers,
                                                   double voxel_size) {
  for (const Walker& walker : walkers) {
    AIRLANE_RETURN_IF_ERROR(CheckWalker(walker));
    AIRLANE_RETURN_IF_ERROR(CheckFits(walker, voxel_size));
  }
  const auto rank = [](const Walker& walker) {
    return std::tuple(walker.radius, walker.height, -walker.step,
                      -walker.max_slope);
  };
  std::ranges::sort(walkers, {}, rank);
  walkers.erase(std::unique(walkers.begin(), walkers.end()), walkers.end());
  if (walkers.size() <= limits::kWalkers) return walkers;
  return absl::InvalidArgumentError(
      absl::StrFormat("a map may have at most %d walkers, but has %d",
                      limits::kWalkers, walkers.size()));
}

absl::StatusOr<size_t> ChooseWalker(std::span<const Walker> walkers,
                                    const WalkerChoice& choice) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a walker's radius", choice.radius));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a walker's height", choice.height));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("a walker's step", choice.step.value_or(0)));
  AIRLANE_RETURN_IF_ERROR(CheckSlope(choice.max_slope.value_or(0)));
  if (walkers.empty()) {
    return absl::InvalidArgumentError(
        "the map has no surfaces; bake it with --walker RADIUS,HEIGHT,STEP");
  }
  for (size_t i = 0; i < walkers.size(); ++i) {
    const Walker& walker = walkers[i];
    if (AtMost(choice.radius, walker.radius) &&
        AtMost(choice.height, walker.height) &&
        AtMost(walker.step, choice.step.value_or(kInfinity)) &&
        AtMost(walker.max_slope, choice.max_slope.value_or(kInfinity))) {
      return i;
    }
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the map has no walker with at least radius ", choice.radius,
      " and height ", choice.height,
      choice.step || choice.max_slope ? " that climbs no more than was asked"
                                      : "",
      "; it has ",
      absl::StrJoin(walkers, ", and ",
                    [](std::string* out, const Walker& each) {
                      out->append(ToString(each));
                    })));
}

double UpnessOf(double max_slope) {
  return std::cos(max_slope * std::numbers::pi / 180) - 1e-5;
}

}  // namespace airlane
