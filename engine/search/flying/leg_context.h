// What all the flying legs of one request, or of one group, have in common.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/search/astar/route_finder.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/reuse/group_routes.h"

namespace airlane {

// Results that later members of a group reuse from earlier ones.
struct GroupCache {
  // The members share one goal, so it is located once. `goal` stays empty if it
  // is blocked.
  bool has_sought_goal = false;
  std::optional<PathEnd> goal;

  // For each component that is cut off from the goal, the box where its
  // members' partial paths end.
  absl::flat_hash_map<RegionTree::Handle, Box> nearest_boxes;

  GroupRoutes routes;
};

struct LegContext {
  const Snapshot& snapshot;
  const View& view;
  const ZoneCosts& zone_costs;
  Interrupt interrupt;
  RouteFinder& finder;
  Line& scratch_line;           // Memory that the legs reuse.
  GroupCache* group = nullptr;  // Null unless the request is a group's.
  bool explains = true;  // Whether to work out what blocks an unreachable goal.

  // Caches every cell that the start can reach within the altitude band, once a
  // search has exhausted them. Null if no later leg could use the cache.
  std::vector<VoxelBox>* band_reach = nullptr;
};

}  // namespace airlane
