#include "engine/search/timing/roadmap.h"

#include <array>

namespace airlane {
namespace {

// On a very long path, stations are spaced more widely to keep near this
// number.
constexpr double kMostStations = 512;

}  // namespace

Roadmap::Roadmap(const Airspace& airspace, const Hazards& hazards,
                 const Path& plain, double width)
    : airspace_(airspace), width_(width) {
  const std::vector<Vec3>& points = plain.points;
  const double spacing = std::max(width, LengthOf(points) / kMostStations);
  stations_.push_back({points[0], UnitOrZero(points[1] - points[0])});
  for (size_t i = 0; i < points.size(); ++i) {
    if (i > 0) Divide(hazards, points[i - 1], points[i], spacing);
    stations_.back().is_corner = true;
    stations_.back().vias =
        static_cast<uint32_t>(std::ranges::count(plain.via_indices, i));
  }
  for (size_t i = stations_.size() - 1; i > 0; --i) {
    stations_[i - 1].distance_left =
        stations_[i].distance_left +
        glm::distance(stations_[i - 1].point, stations_[i].point);
  }
}

void Roadmap::Divide(const Hazards& hazards, const Vec3& from, const Vec3& to,
                     double spacing) {
  if (glm::distance(from, to) <= spacing || !hazards.MayCross(from, to)) {
    stations_.push_back({to, UnitOrZero(to - from)});
    return;
  }
  const Vec3 middle = (from + to) / 2.0;
  Divide(hazards, from, middle, spacing);
  Divide(hazards, middle, to, spacing);
}

void Roadmap::ForEachNeighbour(
    const Spot& spot, absl::FunctionRef<void(const Spot&)> visit) const {
  const uint32_t station = spot.station;
  const uint32_t lane = spot.lane;
  // A via point must be passed on the path itself.
  const bool may_go_on = station + 1 < stations_.size() &&
                         (lane == 0 || stations_[station].vias == 0);
  if (may_go_on) visit({station + 1, lane});
  if (station > 0) visit({station - 1, lane});
  const auto change_to = [&](uint32_t other) {
    if (may_go_on) visit({station + 1, other});
    visit({station, other});
  };
  if (lane == 0) {
    for (uint32_t side = 1; side <= kSides; ++side) change_to(side);
  } else if (lane <= kSides) {
    change_to(0);
    change_to(lane + kSides);
  } else {
    change_to(lane - kSides);
  }
}

Vec3 Roadmap::NominalPointOf(const Spot& spot) const {
  const Station& station = stations_[spot.station];
  if (spot.lane == 0) return station.point;
  constexpr double kHalf = 0.7071;
  constexpr std::array<double, kSides> kCosines = {1,  kHalf,  0, -kHalf,
                                                   -1, -kHalf, 0, kHalf};
  const Vec3 ahead =
      station.direction == Vec3(0) ? Vec3(1, 0, 0) : station.direction;
  const Vec3 across = Across(ahead);
  const Vec3 side =
      across * kCosines[spot.lane % kSides] +
      glm::cross(ahead, across) * kCosines[(spot.lane + 2) % kSides];
  return station.point + side * (spot.lane <= kSides ? width_ : 2 * width_);
}

std::optional<Vec3> Roadmap::PointOf(const Spot& spot) {
  const Vec3& center = stations_[spot.station].point;
  if (spot.lane == 0) return center;
  const auto [known, is_new] = points_.try_emplace(spot.id());
  if (!is_new) return known->second;
  const Vec3 offset = NominalPointOf(spot) - center;
  for (const double share : {1.0, 0.85, 0.7, 0.55}) {
    if (IsClear(center, center + offset * share)) {
      return known->second = center + offset * share;
    }
  }
  return std::nullopt;
}

bool Roadmap::IsClear(const Vec3& from, const Vec3& to) const {
  const Grid& grid = airspace_.map().grid();
  const std::array stretch = {grid.ToGrid(from), grid.ToGrid(to)};
  return airspace_.band.Contains(stretch[1]) && airspace_.Allows(stretch, {});
}

}  // namespace airlane
