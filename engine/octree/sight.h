// Tests that keep kClearance from every blocked voxel and from the edge of the
// tree's extent. Every shortcut that a path takes has passed one of them.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "engine/octree/octree.h"
#include "engine/octree/recent_blockers.h"

namespace airlane {

// The box that holds `point`, if the point is clear.
std::optional<Box> ClearBoxAt(const Octree& tree, const GridPoint& point);

// Whether every point of the segment is clear. Another `clearance` must stay
// well above kRounding, and below half a voxel.
bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance = kClearance);

// The same, and shows `on_blocker` a blocked cube that is too near, if any is.
bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance, absl::FunctionRef<void(const Cube&)> on_blocker);

// The same, for a run of similar segments in one tree.
bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance, RecentBlockers& blockers);

}  // namespace airlane
