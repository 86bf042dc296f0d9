#include "engine/search/reuse/splice.h"

#include <algorithm>

#include "engine/base/invariant.h"

namespace airlane {
namespace {

// The most that the start's and the target's distances from the earlier path
// may add up to, as a fraction of the reused length.
constexpr double kFarthestOff = 0.1;

// An agent counts as following its path if the path has shrunk by at least this
// fraction of the distance that the agent has moved.
constexpr double kLeastProgress = 0.7;

struct Projection {
  size_t segment = 0;
  GridPoint point{0};
  double distance = kInfinity;
};

// The nearest place to `point` on the segments from `first` on.
Projection ProjectOnto(const Line& line, size_t first, const GridPoint& point) {
  Projection best{first, line[first]};
  for (size_t i = first; i + 1 < line.size(); ++i) {
    const GridPoint on = ClosestOnSegment(line[i], line[i + 1], point);
    if (const double distance = glm::distance(on, point);
        distance <= best.distance) {
      best = {i, on, distance};
    }
  }
  return best;
}

}  // namespace

bool Splice(const Line& earlier, const GridPoint& start, const Target& target,
            double shortfall, Line& line) {
  AIRLANE_ASSERT(earlier.size() >= 2);
  const Projection from = ProjectOnto(earlier, 0, start);
  const Projection to = ProjectOnto(earlier, from.segment, target.place.point);
  line = {from.point};
  for (size_t i = from.segment; i < to.segment; ++i) {
    line.push_back(earlier[i + 1]);
  }
  line.push_back(to.point);
  const double off = from.distance + std::max(0.0, to.distance - shortfall);
  if (off > kFarthestOff * LengthOf(line)) return false;
  line.front() = start;
  line.back() = target.place.point;
  return true;
}

bool IsRestOf(const Line& earlier, const Line& line) {
  const double flown = glm::distance(earlier.front(), line.front());
  return glm::distance(earlier.back(), line.back()) <= kInset &&
         LengthOf(line) <= LengthOf(earlier) - kLeastProgress * flown + kInset;
}

}  // namespace airlane
