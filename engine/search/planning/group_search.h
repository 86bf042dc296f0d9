#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/search/flying/passage.h"
#include "engine/search/planning/request_plan.h"

namespace airlane {

// Does the work of Pathfinder::FindGroup(). `line` is scratch memory.
absl::StatusOr<std::vector<Path>> FindMembers(const Snapshot& snapshot,
                                              const RequestPlan& plan,
                                              const std::vector<Vec3>& starts,
                                              RouteFinder& finder, Line& line,
                                              Interrupt interrupt);

}  // namespace airlane
