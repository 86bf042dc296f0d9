// Line-of-sight tests on an octree. A point is clear if it keeps kClearance
// from every blocked voxel and from the edge of the tree's extent. Every
// shortcut that a path takes has passed one of these tests.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "engine/octree/octree.h"
#include "engine/octree/recent_blockers.h"

namespace airlane {

// The box that holds `point`, if the point is clear.
std::optional<Box> ClearBoxAt(const Octree& tree, const GridPoint& point);

// Whether every point of the segment is clear. A custom `clearance` must be
// well above kRounding, and below half a voxel.
bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance = kClearance);

// The same. If a blocked cube is too near, it is passed to `on_blocker`.
bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance, absl::FunctionRef<void(const Cube&)> on_blocker);

// The same, but faster for a series of similar segments in one tree, because it
// first tries the cubes that blocked the earlier ones.
bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance, RecentBlockers& blockers);

}  // namespace airlane
