#include "engine/search/aircraft/arrivals.h"

#include "engine/search/aircraft/holding.h"

namespace airlane {

std::vector<GridPoint> CompassPoints(const Airframe& airframe) {
  constexpr int kCount = 16;
  const GridPoint east = Across(airframe.up());
  const GridPoint north = airframe.SideOf(east);
  std::vector<GridPoint> directions;
  for (int i = 0; i < kCount; ++i) {
    const Angle angle = Angle::Of(i * (360 * kDegree / kCount));
    directions.push_back(east * angle.cosine + north * angle.sine);
  }
  return directions;
}

bool Arrivals::CanGoOn(const FlightState& state) {
  const uint64_t key = MortonKey(Voxel((state.direction + 1.0) * 32.0));
  if (state.point == goal_ && dead_ends_.contains(key)) return false;
  WayOn on =
      FindWayOn(way_, state, 2 * std::numbers::pi * way_.airframe.radius());
  steps_ += on.steps;
  if (!on.is_dead_end && must_circle_) {
    on = FindHoldingCircle(way_, state);
    steps_ += on.steps;
  }
  if (on.is_dead_end && state.point == goal_) dead_ends_.insert(key);
  return !on.is_dead_end;
}

bool Arrivals::CanApproach(const GridPoint& direction, double distance) {
  const WayOn back =
      FindWayOn(way_, {{goal_, -direction}, way_.airframe.cruise()}, distance);
  steps_ += back.steps;
  return !back.is_dead_end;
}

const std::vector<GridPoint>& Arrivals::GoodHeadings() {
  if (good_headings_) return *good_headings_;
  std::vector<GridPoint>& good = good_headings_.emplace();
  for (const GridPoint& direction : CompassPoints(way_.airframe)) {
    if (!CanApproach(direction, 2 * way_.airframe.radius())) continue;
    has_approach_ = true;
    if (CanGoOn({{goal_, direction}, way_.airframe.cruise()})) {
      good.push_back(direction);
    }
  }
  return good;
}

}  // namespace airlane
