// Finds one leg of a walk. It places the ends on the ground, gets a line from
// WalkFinder, and handles the goal tolerance, partial paths and failure
// messages.
#pragma once

#include "absl/status/statusor.h"
#include "engine/search/path.h"
#include "engine/search/walking/walk_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The request must be valid. Other goals and via points are left to the caller.
// `bare` is the same walker's ground without obstacles. Fails if interrupted.
absl::StatusOr<Path> FindWalk(const Snapshot& snapshot, const Ground& ground,
                              const Ground& bare, const PathRequest& request,
                              WalkFinder& finder, Interrupt interrupt);

}  // namespace airlane
