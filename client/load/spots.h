#pragma once

#include <span>
#include <vector>

#include "client/sdk/client.h"

namespace airlane {

// Finds places for a swarm to fly between: free points that all connect, in the
// part of the world that most of the samples do. They are `hints` or, if there
// are none, the corners of paths between random points, which lie beside
// geometry. `query` gives the radius.
absl::StatusOr<std::vector<Vec3>> FindSpots(Client& client,
                                            const WorldInfo& world,
                                            const PathRequest& query,
                                            std::span<const Vec3> hints);

}  // namespace airlane
