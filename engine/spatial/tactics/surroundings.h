// The boxes that a short flight may reach. In a building, that leaves out most
// of what is near in a straight line.
#pragma once

#include <optional>

#include "absl/container/flat_hash_set.h"
#include "engine/graph/view.h"
#include "engine/search/astar/place.h"

namespace airlane {

// The keys of the boxes within `distance` voxels of flight, and of some that
// are a little farther. Nothing if there are too many to list quickly.
std::optional<absl::flat_hash_set<uint64_t>> Surroundings(const View& view,
                                                          const Place& start,
                                                          double distance);

}  // namespace airlane
