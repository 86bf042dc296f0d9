// Who walks. Lengths are in world units, and slopes in degrees.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace airlane {

inline constexpr double kDefaultSlope = 45;

// An upright cylinder, known by the middle of its base: its feet.
struct Walker {
  double radius = 0;
  double height = 0;
  double step = 0;  // The most that it climbs or drops at once.
  double max_slope = kDefaultSlope;

  bool operator==(const Walker&) const = default;
};

// Chooses among a map's walkers: the smallest that is at least this large, and
// that climbs no more than this.
struct WalkerChoice {
  double radius = 0;
  double height = 0;
  std::optional<double> step{};
  std::optional<double> max_slope{};

  bool operator==(const WalkerChoice&) const = default;
};

// "radius,height,step", as the command line spells it, and then the slope.
std::string ToString(const Walker& walker);

// These fail with INVALID_ARGUMENT.

absl::Status CheckWalker(const Walker& walker);
absl::Status CheckSlope(double max_slope);

// Checks them for that voxel size too, and returns the distinct ones in a map's
// order: the smallest first, and of equal size the nimblest.
absl::StatusOr<std::vector<Walker>> ArrangeWalkers(std::vector<Walker> walkers,
                                                   double voxel_size);

// Returns an index of `walkers`, which are in that order.
absl::StatusOr<size_t> ChooseWalker(std::span<const Walker> walkers,
                                    const WalkerChoice& choice);

// The least upward part of the unit normal of a surface within that slope. It
// forgives a ramp that a float has made a hair too steep.
double UpnessOf(double max_slope);

}  // namespace airlane
