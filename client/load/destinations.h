// Chooses the destinations of a swarm load test's agents.
#pragma once

#include <span>
#include <vector>

#include "client/sdk/client.h"

namespace airlane {

// Returns free points that can all reach each other, in the connected part of
// the world that has the most samples. They are taken from `hints`. Without
// hints, they are the corners of paths between random points, since corners lie
// beside geometry. `query` gives the radius.
absl::StatusOr<std::vector<Vec3>> FindDestinations(Client& client,
                                                   const WorldInfo& world,
                                                   const PathRequest& query,
                                                   std::span<const Vec3> hints);

}  // namespace airlane
