// Chooses the searches that lead from one place to a target.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/flying/leg_context.h"

namespace airlane {

// A path that the request can reuse instead of searching.
struct EarlierPath {
  Line line{};
  double shortfall = 0;  // How far from the target it was meant to stop.
};

struct LineResult {
  RouteFinder::Outcome outcome = RouteFinder::Outcome::kArrived;
  bool reused = false;  // The earlier path, or a route of the group.
};

// Stores a line in `line` as RouteFinder::Find() does. Fails only if
// interrupted.
absl::StatusOr<LineResult> FindLine(const LegContext& context,
                                    const Place& start, const Target& target,
                                    const EarlierPath& earlier, Line& line);

}  // namespace airlane
