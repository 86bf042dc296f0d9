#include "engine/search/walking/taut_prices.h"

namespace airlane {

TautPrices::TautPrices(const Ground& ground, const CorridorSearch& search,
                       const Footing& start, const std::optional<Footing>& goal)
    : ground_(ground), search_(search), goal_(goal) {
  funnels_.Begin(ground.axes().Flat(start.point));
}

void TautPrices::Adjust(const Box& cell, const Voxel& origin,
                        const SearchPoint& /*entry*/, size_t count,
                        Crossings& exits) const {
  const uint32_t visit = search_.expansions() - 1;
  const Funnels::Mouth mouth = MouthOf(visit);
  for (size_t lane = 0; lane < count; ++lane) {
    const Box& slab = *exits.into[lane];
    const auto [left, right] = BarOf(ground_.GateBetween(cell, slab));
    const uint32_t last = funnels_.Reach(mouth, (left + right) * 0.5).before;
    const PlanPoint nearest =
        glm::clamp(funnels_.corner(last).point, glm::min(left, right),
                   glm::max(left, right));
    const GridPoint exit = ground_.FootingIn(slab, nearest).point;

    // The search ends on entering the goal's slab, so that step must include
    // the rest of the way to the goal.
    const double distance =
        goal_ && slab.key() == goal_->stance.slab().box.key()
            ? DistanceFrom(visit, *goal_)
            : funnels_.Reach(mouth, nearest).distance + ClimbTo(visit, exit);
    exits.Set(lane, SearchPoint(exit - GridPoint(origin)),
              static_cast<float>(distance) - search_.cost(visit), 0);
  }
}

double TautPrices::DistanceFrom(uint32_t visit, const Footing& footing) const {
  const Funnels::Mouth mouth = MouthOf(visit);
  const Box& from = search_.box(visit);
  const Box& slab = footing.stance.slab().box;
  const PlanPoint point = ground_.axes().Flat(footing.point);
  return ClimbTo(visit, footing.point) +
         (from.key() == slab.key()
              ? funnels_.Reach(mouth, point).distance
              : funnels_.DistanceThrough(
                    mouth, BarOf(ground_.GateBetween(from, slab)), point));
}

double TautPrices::ClimbTo(uint32_t visit, const GridPoint& point) const {
  const GridPoint step = point - search_.entry(visit);
  return ways_[visit].climb + glm::length(step) -
         glm::length(ground_.axes().Flat(step));
}

Funnels::Mouth TautPrices::MouthOf(uint32_t visit) const {
  for (auto next = static_cast<uint32_t>(ways_.size()); next <= visit; ++next) {
    const uint32_t parent = search_.parent(next);
    const Gate& gate =
        ground_.GateBetween(search_.box(parent), search_.box(next));
    ways_.push_back({funnels_.Through(ways_[parent].mouth, BarOf(gate)),
                     ClimbTo(parent, search_.entry(next))});
  }
  return ways_[visit].mouth;
}

}  // namespace airlane
