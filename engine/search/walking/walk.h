#pragma once

#include "absl/status/statusor.h"
#include "engine/search/path.h"
#include "engine/search/walking/walk_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Answers a valid request from its start to its `goal` on foot. It leaves the
// other goals and via points to its caller. Fails if interrupted.
// `bare` is the same walker's ground without obstacles.
absl::StatusOr<Path> FindWalk(const Snapshot& snapshot, const Ground& ground,
                              const Ground& bare, const PathRequest& request,
                              WalkFinder& finder, Interrupt interrupt);

}  // namespace airlane
