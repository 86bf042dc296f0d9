#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/search/passage.h"
#include "engine/search/path.h"

namespace airlane {

// Does the work of Pathfinder::FindGroup(). `line` is scratch memory.
absl::StatusOr<std::vector<Path>> FindMembers(const Snapshot& snapshot,
                                              const GroupRequest& group,
                                              RouteFinder& finder, Line& line,
                                              Interrupt interrupt);

}  // namespace airlane
