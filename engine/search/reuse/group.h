#pragma once

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "engine/octree/region_tree.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/reuse/group_routes.h"

namespace airlane {

// What the members of a group learn from those before them.
struct Group {
  // The goal is the same for all, and may be blocked.
  bool has_sought_goal = false;
  std::optional<PathEnd> goal;

  // Where the partial paths end, by the component that they are cut off in.
  absl::flat_hash_map<RegionTree::Handle, Box> nearest_boxes;

  GroupRoutes routes;
};

}  // namespace airlane
