#include "engine/search/group_routes.h"

#include <algorithm>

namespace airlane {

GroupRoutes::Junction GroupRoutes::Stretch::At(double share) const {
  const auto between = [&](const auto& a, const auto& b) {
    return a + (b - a) * share;
  };
  return {between(from.point, to.point), between(from.left, to.left),
          between(from.doubt, to.doubt), from.stretch};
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

// A stretch's end is best, but it grazes a wall, and so it is often hidden.
GroupRoutes::Offers GroupRoutes::OffersTo(const GridPoint& point) const {
  Offers offers;
  for (const uint32_t number : recent_.NearestTo(point)) {
    const Stretch& near = stretches_[number];
    const GridPoint along = near.to.point - near.from.point;
    const double share = std::clamp(glm::dot(point - near.from.point, along) /
                                        (LengthSquared(along) + 1e-30),
                                    0.0, 1.0);
    const Junction abreast = near.At(share);
    const double least =
        abreast.left - abreast.doubt - glm::distance(point, abreast.point);
    offers.push_back({near.to, least});
    if (share == 1) continue;
    offers.push_back({near.At((1 + share) / 2), least});
    offers.push_back({abreast, least});
  }
  return offers;
}

}  // namespace airlane
