// How far an agent has got along its path.
#pragma once

#include <vector>

#include "engine/flight/tick.h"

namespace airlane {

// The agent's progress in segments: 2.5 is halfway along the third. If the path
// passes the agent twice at a similar distance, the earlier pass is taken, so
// that too much of the path counts as ahead rather than too little.
double ProgressAlong(const std::vector<Vec3>& points, const Vec3& position);

// The time of a timed path at that progress.
double TimeAt(const std::vector<double>& times, double progress);

// Makes `request` start where the agent is, with its velocity, and leaves out
// the via points that it has passed on the path through `points`. If that
// path has `times`, the request departs when the path is there.
void ResumeFrom(const AgentPosition& agent, const std::vector<Vec3>& points,
                PathRequest& request, const std::vector<double>& times = {});

// A repath cannot depart before the time on the world's clock.
inline void DepartNoSoonerThan(double clock, PathRequest& request) {
  if (request.departure) {
    request.departure->time = std::max(request.departure->time, clock);
  }
}

}  // namespace airlane
