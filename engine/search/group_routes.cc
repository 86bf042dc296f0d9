#include "engine/search/group_routes.h"

#include <algorithm>

namespace airlane {

GroupRoutes::Junction GroupRoutes::Stretch::Back(double share) const {
  if (share == 0) return to;
  const auto between = [&](const auto& a, const auto& b) {
    return a + (b - a) * share;
  };
  return {between(to.point, from.point), between(to.left, from.left),
          between(to.doubt, from.doubt), from.stretch};
}

void GroupRoutes::Add(const Line& line, Junction onto, double doubt) {
  for (auto point = line.rbegin() + 1; point != line.rend(); ++point) {
    const Junction from{*point, onto.LengthFrom(*point), doubt,
                        static_cast<uint32_t>(stretches_.size())};
    stretches_.push_back({from, onto});
    recent_.Add(from.point, onto.point);
    onto = from;
  }
}

std::array<const GroupRoutes::Stretch*, kLanes> GroupRoutes::NearestTo(
    const GridPoint& point) const {
  const RecentSegments::Numbers numbers = recent_.NearestTo(point);
  // While there are too few, the last is repeated.
  const auto nearest = [&](size_t i) {
    return &stretches_[numbers[std::min(i, numbers.size() - 1)]];
  };
  return {nearest(0), nearest(1), nearest(2), nearest(3)};
}

}  // namespace airlane
