// How far an agent has got along its path.
#pragma once

#include <vector>

#include "engine/flight/tick.h"

namespace airlane {

// The agent's progress in segments: 2.5 is halfway along the third. If the path
// passes the agent twice at a similar distance, the earlier pass is taken, so
// that too much of the path counts as ahead rather than too little.
double ProgressAlong(const std::vector<Vec3>& points, const Vec3& position);

// Makes `request` start where the agent is, with its velocity, and leaves out
// the via points that it has passed on the path through `points`.
void ResumeFrom(const AgentPosition& agent, const std::vector<Vec3>& points,
                PathRequest& request);

}  // namespace airlane
