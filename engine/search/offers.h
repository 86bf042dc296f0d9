#pragma once

#include <array>
#include <optional>

#include "engine/base/lanes.h"
#include "engine/search/group_routes.h"

namespace airlane {

// The ways from one point onto the four nearest stretches of a group's routes.
// A stretch's end is best, but it grazes a wall and is often hidden. So each
// also offers the point abreast of the eye, and the one halfway between.
//
// It works in floats, a stretch to a lane, and only chooses what to try: an
// offer still needs a sight test. The routes must not change while it lives.
class Offers {
 public:
  struct Offer {
    GroupRoutes::Junction junction;
    double least;  // That of its stretch.
  };

  // There must be a route.
  Offers(const GroupRoutes& routes, const GridPoint& eye);

  // If a stretch is in sight, a way from the eye that was shorter than this
  // would have served its route too.
  Lanes least() const { return least_; }

  // Each of these withdraws some offers.
  void KeepNoLongerThan(Lanes longest);
  void RuleOut(const GridPoint& point);
  void RuleOutBehind(const Cube& blocker);

  // Withdraws the one with the shortest way, and returns it.
  std::optional<Offer> TakeBest();

  // Whether it is a stretch's end, or the last point that was ruled out.
  bool Knows(const GridPoint& point) const;

 private:
  using Points = std::array<Lanes, 3>;  // By axis, and measured from the eye.

  // One offer from each stretch.
  struct Row {
    IntLanes IsAt(const glm::vec3& point) const;
    void Withdraw(IntLanes lanes);

    Points points;
    Points per_voxel;  // Their reciprocals.
    Lanes lengths;     // Of the whole way.
    Lanes keys;        // They sort as the lengths do, and name the offers.
  };

  GridPoint eye_;
  std::optional<GridPoint> ruled_out_;
  std::array<const GroupRoutes::Stretch*, kLanes> stretches_;
  Lanes abreast_;  // As a share of the way back from the stretch's end.
  Lanes least_;
  std::array<Row, 3> rows_;  // The ends, halfway and abreast.
};

}  // namespace airlane
