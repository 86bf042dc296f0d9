// The part of a path that an agent has still to follow, after Detour's path
// corridor. The agent heads for the next corner, so it needs no way back to the
// line after other agents have pushed it off.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/avoidance/mover.h"

namespace airlane {

class Corridor {
 public:
  // `up` is zero for a flight. For a walk, only the corners seen from above are
  // kept.
  void Set(std::span<const Vec3> points, const Vec3& up);
  void Clear() { corners_.clear(); }

  bool empty() const { return corners_.empty(); }
  bool is_on_last_leg() const { return corners_.size() == 1; }

  // These need a corridor that is not empty.
  const Vec3& next() const { return corners_.back().point; }
  const Vec3& end() const { return corners_.front().point; }
  double DistanceLeft(const Vec3& position) const {
    return glm::distance(position, next()) + corners_.back().distance_left;
  }

  // Drops the corners that the agent has passed or is within `near` of. It also
  // drops the next one if that is within `shortcut_range`, and the one after it
  // is in sight.
  void Advance(const Mover& mover, double near, double shortcut_range);

  // Moves the end, if the last leg is then still open, and returns whether it
  // did.
  bool MoveEnd(const Mover& mover, const Vec3& end);

  // How fast the agent may pass the next corner, as a share of its top speed.
  double CornerSpeed(const Vec3& position) const;

  // Whether an obstacle or a forbidden zone has come onto it.
  bool IsObstructed(const Mover& mover) const;

  // Whether it passes through the box.
  bool Crosses(const Vec3& position, const Aabb& box) const;

  // Moves it with a part.
  void Carry(const RigidFrame& from, const RigidFrame& to);

  // From `position` to the end.
  void AppendPoints(const Vec3& position, std::vector<Vec3>& points) const;
  std::vector<Vec3> Points(const Vec3& position) const {
    std::vector<Vec3> points;
    AppendPoints(position, points);
    return points;
  }

 private:
  struct Corner {
    Vec3 point;
    Vec3 approach;  // The direction of the leg that ends here.
    double distance_left;
  };

  void Measure();

  std::vector<Corner> corners_;  // The next is last.
};

}  // namespace airlane
