// Judges cover and vantage by casts and paths, and finds them by brute force.
#pragma once

#include <numbers>

#include "engine/spatial/surveyor.h"
#include "engine/world/snapshot.h"
#include "gtest/gtest.h"

namespace airlane {

// What it is given must outlive it.
class TacticsJudge {
 public:
  TacticsJudge(const Snapshot& snapshot, double radius)
      : snapshot_(snapshot), radius_(radius) {}

  template <typename Query>
  Places Ask(const Query& query) {
    return surveyor_.Answer(query).value();
  }

  // By `rays` casts to points all over the agent.
  bool Suits(const Cover& query, const Vec3& point, int rays) {
    return std::ranges::none_of(query.threats, [&](const Vec3& threat) {
      bool is_seen = Sees(threat, point);
      for (int i = 0; i < rays && !is_seen; ++i) {
        const double height = 1 - (2 * i + 1.0) / rays;
        const double angle = i * std::numbers::pi * (3 - std::sqrt(5));
        const double width = std::sqrt(1 - height * height);
        is_seen = Sees(threat, point + Vec3(width * std::cos(angle), height,
                                            width * std::sin(angle)) *
                                           radius_);
      }
      return is_seen;
    });
  }

  bool Suits(const Vantage& query, const Vec3& point, int /*rays*/) {
    const double range = glm::distance(point, query.target);
    const double height = point.y - query.target.y;
    return range >= query.min_range - 1e-6 && range <= query.max_range + 1e-6 &&
           height >= query.height.lowest.value_or(-kInfinity) - 1e-6 &&
           height <= query.height.highest.value_or(kInfinity) + 1e-6 &&
           Sees(query.target, point);
  }

  // Whether each place suits the query and is as far as it says, and they are
  // in order and apart.
  template <typename Query>
  testing::AssertionResult Approves(const Query& query, const Places& places) {
    for (size_t i = 0; i < places.points.size(); ++i) {
      const Vec3& point = places.points[i];
      const auto fault = [&](const char* what) {
        return testing::AssertionFailure() << "place " << i << what;
      };
      if (!Suits(query, point, 200)) return fault(" does not suit");
      if (FlightTo(query, point) != places.distances.at(i) ||
          places.distances[i] > LongestOf(query)) {
        return fault(" has the wrong distance");
      }
      for (size_t j = 0; j < i; ++j) {
        if (places.distances[j] > places.distances[i]) {
          return fault(" is out of order");
        }
        if (glm::distance(point, places.points[j]) < 2 * radius_) {
          return fault(" is too near another");
        }
      }
    }
    return testing::AssertionSuccess();
  }

  // Whether any point of a lattice will do, with the agent's width as its
  // spacing.
  template <typename Query>
  bool ExistsByBruteForce(const Query& query) {
    const auto [center, reach] = RegionOf(query);
    const int half = static_cast<int>(reach / (2 * radius_));
    const int side = 2 * half + 1;
    for (int i = 0; i < side * side * side; ++i) {
      const Vec3 point =
          center +
          Vec3(glm::ivec3(i % side, i / side % side, i / side / side) - half) *
              (2 * radius_);
      if (glm::distance(point, center) <= reach &&
          snapshot_.map().grid().bounds().Contains(point) &&
          Suits(query, point, 0) &&
          surveyor_.Answer(CanReach{query.at, point, 0, query.access})
              ->reachable() &&
          Suits(query, point, 200) &&
          FlightTo(query, point) <= std::min(LongestOf(query), 1e300)) {
        return true;
      }
    }
    return false;
  }

 private:
  static double LongestOf(const Cover& query) { return query.distance; }
  static double LongestOf(const Vantage& query) {
    return query.distance.value_or(kInfinity);
  }
  static std::pair<Vec3, double> RegionOf(const Cover& query) {
    return {query.at, query.distance};
  }
  static std::pair<Vec3, double> RegionOf(const Vantage& query) {
    return {query.target, query.max_range};
  }

  bool Sees(const Vec3& from, const Vec3& to) {
    return !surveyor_
                .Answer(Cast{.from = from, .to = to, .ignore_bodies = true})
                ->hit;
  }

  double FlightTo(const auto& query, const Vec3& point) {
    const Path path =
        pathfinder_.Find(snapshot_, {query.at, point, query.access.radius});
    return path.status == PathStatus::kComplete && !path.goal_snapped
               ? path.length
               : kInfinity;
  }

  const Snapshot& snapshot_;
  double radius_;
  Pathfinder pathfinder_;
  Surveyor surveyor_{snapshot_, pathfinder_};
};

// For a trip on a level in metres: a threat that is on the way and often in
// sight, and a target at the far end.
inline Cover CoverOn(const Path& trip, double distance) {
  const Vec3 threat =
      trip.points[0] + ClampLength(trip.points[1] - trip.points[0], 12.0) * 0.9;
  return {trip.points.front(), {threat, trip.points.back()}, distance, 3};
}
inline Vantage VantageOn(const Path& trip, double near) {
  return {trip.points.front(), trip.points.back(), near, near + 6,
          {.lowest = 0},       std::nullopt,       3};
}

}  // namespace airlane
