// Gives the Airspace of a request to the steps that come after its plain
// search.
#pragma once

#include "absl/status/status.h"
#include "engine/curve/airspace.h"
#include "engine/search/flying/leg_context.h"

namespace airlane {

// `plain` is what the search found, and must have points. Fails only if
// interrupted.
absl::Status WithAirspace(const LegContext& context, const PathRequest& request,
                          const Path& plain,
                          absl::FunctionRef<void(const Airspace&)> use);

// Sets the path's length and cost, and its clearances if the request asks for
// them. `line` is the path in grid space.
void Measure(const Airspace& airspace, const PathRequest& request,
             const Line& line, Path& path);

}  // namespace airlane
