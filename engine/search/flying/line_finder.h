// Finds a clear line between two places as cheaply as it can. It tries the
// straight line, then a route of the group, then the agent's earlier path, and
// only then searches. If the line crosses a costly zone, it looks for a cheaper
// one. A request with search options of its own always searches.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/flying/leg_context.h"

namespace airlane {

// A path that the request can reuse instead of searching.
struct EarlierPath {
  Line line{};
  // How far short of the target it was meant to stop, in voxels.
  double shortfall = 0;
};

struct LineResult {
  RouteFinder::Outcome outcome = RouteFinder::Outcome::kArrived;
  bool reused = false;  // From the earlier path or a route of the group.
};

// Stores a line in `line` as RouteFinder::Find() does. Fails only if
// interrupted.
absl::StatusOr<LineResult> FindLine(const LegContext& context,
                                    const Place& start, const Target& target,
                                    const EarlierPath& earlier, Line& line);

}  // namespace airlane
