// How far an agent has got along its path.
#pragma once

#include <vector>

#include "engine/flight/tick.h"

namespace airlane {

// In segments. Where the path passes the agent twice at much the same distance,
// that is the earlier, so that too much counts as ahead rather than too little.
double ProgressAlong(const std::vector<Vec3>& points, const Vec3& position);

// Makes `request` start where the agent is, with its velocity, and leaves out
// the via points that it has passed on the path through `points`.
void ResumeFrom(const AgentPosition& agent, const std::vector<Vec3>& points,
                PathRequest& request);

}  // namespace airlane
