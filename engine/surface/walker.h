// Describes the NPCs that walk. A map is baked with ground for each Walker, and
// a request picks one of them with a WalkerChoice.
//
//   Walker human{.radius = 0.4, .height = 1.8, .step = 0.3};
//   WalkerChoice choice{.radius = 0.3, .height = 1.7};  // Matches `human`.
//
// Lengths are in world units, and slopes in degrees. These are plain values,
// and any thread may call the functions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace airlane {

inline constexpr double kDefaultSlope = 45;

// An upright cylinder. Its position is the middle of its base: its feet.
struct Walker {
  double radius = 0;
  double height = 0;
  double step = 0;  // The most that it climbs or drops at once.
  double max_slope = kDefaultSlope;

  bool operator==(const Walker&) const = default;
};

// Chooses the smallest of a map's walkers that has at least this radius and
// height, and at most this step and slope. An absent limit allows any.
struct WalkerChoice {
  double radius = 0;
  double height = 0;
  std::optional<double> step{};
  std::optional<double> max_slope{};

  bool operator==(const WalkerChoice&) const = default;
};

// "radius,height,step", as the command line spells it, and then the slope.
std::string ToString(const Walker& walker);

// The rest is for the engine's own use. Failures are INVALID_ARGUMENT.

absl::Status CheckWalker(const Walker& walker);
absl::Status CheckSlope(double max_slope);

// Checks the walkers, also against the voxel size, removes duplicates, and
// sorts them as a map does: the smallest first, and among equals the best
// climber.
absl::StatusOr<std::vector<Walker>> ArrangeWalkers(std::vector<Walker> walkers,
                                                   double voxel_size);

// Returns an index into `walkers`, which must come from ArrangeWalkers().
absl::StatusOr<size_t> ChooseWalker(std::span<const Walker> walkers,
                                    const WalkerChoice& choice);

// The smallest upward component that a surface's unit normal may have within
// that slope. It forgives a ramp that float rounding has made slightly too
// steep.
double UpnessOf(double max_slope);

}  // namespace airlane
