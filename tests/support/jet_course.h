// Levels for a jet, and a slow twin of the search over headings.
#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "tests/support/scenes.h"

namespace airlane {

inline constexpr double kJetRadius = 3;

// It flies at 40 to 60 m/s, and turns in 50 m.
inline CurveRequest Jet(const Vec3& velocity) {
  return {.max_speed = 60,
          .max_acceleration = 40,
          .turn_radius = 50,
          .min_speed = 40,
          .velocity = velocity,
          .climb_angle = 30};
}

// Walls that reach from the floor to the ceiling, with level trips among them.
class JetCourse {
 public:
  // 64 towers, 35 to 60 m wide and 110 m apart.
  static JetCourse Towers();

  // 70 to 110 m wide, with bends that are nearly as tight as the jet can fly.
  static JetCourse Canyon();

  const MapPtr& map() const { return map_; }

  // Each starts at the least speed, on a random heading.
  std::vector<PathRequest> Trips(size_t count, unsigned seed = 1) const;

  // The length of the shortest level flight, by an exhaustive search in steps
  // of 7.5 degrees among the exact walls. It shares no code with the engine.
  std::optional<double> TwinLength(const PathRequest& trip) const;

 private:
  using Point = glm::dvec2;
  static constexpr int kSide = 900;
  static constexpr double kHeight = 200;

  void AddWall(const Point& from, const Point& to);
  void Finish();
  bool IsBlocked(const Point& point) const;

  Level level_;
  MapPtr map_;
  std::vector<bool> blocked_ =
      std::vector<bool>(size_t{kSide} * kSide);  // By square metre.
  std::vector<Point> places_;
};

}  // namespace airlane
