#include "engine/flight/progress.h"

#include <algorithm>

#include "engine/base/invariant.h"

namespace airlane {

double ProgressAlong(const std::vector<Vec3>& points, const Vec3& position) {
  AIRLANE_ASSERT(points.size() >= 2);
  const auto nearest_on = [&](size_t i) {
    return ClosestOnSegment(points[i], points[i + 1], position);
  };
  double least = kInfinity;
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    least = std::min(least, glm::distance(nearest_on(i), position));
  }
  size_t i = 0;
  while (glm::distance(nearest_on(i), position) > 2 * least) ++i;
  const double flown = glm::distance(points[i], nearest_on(i));
  return static_cast<double>(i) +
         (flown == 0 ? 0 : flown / glm::distance(points[i], points[i + 1]));
}

double TimeAt(const std::vector<double>& times, double progress) {
  const size_t first =
      std::min(static_cast<size_t>(progress), times.size() - 2);
  return std::min(times[first + 1],
                  times[first] + (times[first + 1] - times[first]) *
                                     (progress - static_cast<double>(first)));
}

void ResumeFrom(const AgentPosition& agent, const std::vector<Vec3>& points,
                PathRequest& request, const std::vector<double>& times) {
  if (request.departure && times.size() == points.size() &&
      points.size() >= 2) {
    request.departure->time =
        TimeAt(times, ProgressAlong(points, agent.position));
  }
  request.start = agent.position;
  if (request.curve) request.curve->velocity = agent.velocity;
  std::vector<Vec3>& via = request.via;
  if (via.empty() || points.size() < 2) return;
  const double flown = ProgressAlong(points, agent.position);
  auto at = points.begin();
  auto next = via.begin();
  for (; next != via.end(); ++next) {
    // It may have been snapped, so it need not be one of the points.
    at = std::ranges::min_element(at, points.end(), {}, [&](const Vec3& point) {
      return glm::distance(point, *next);
    });
    if (static_cast<double>(at - points.begin()) > flown) break;
  }
  via.erase(via.begin(), next);
}

}  // namespace airlane
