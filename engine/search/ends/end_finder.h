// Joins the start or the goal that a caller gives to a view's free boxes.
//
// Most ends lie in a free voxel. One that is free only by the true shapes is
// joined to a box by a cast. One that is blocked, such as a player's feet, is
// snapped: the agent's sphere comes from a box on the end's side of all walls,
// and slides as near to the end as it can.
#pragma once

#include <optional>
#include <vector>

#include "engine/search/astar/place.h"
#include "engine/search/path.h"
#include "engine/world/space_key.h"
#include "engine/world/sweeper.h"

namespace airlane {

struct PathEnd {
  Vec3 point{0};  // Where the path ends: the caller's own, unless it snapped.
  Place place;    // Where the search ends.

  // From the point up to the place, which is left out. Empty if they are one.
  std::vector<Vec3> link{};

  bool snapped = false;

  // The caller's point, brought out of any surface that it lay in.
  Vec3 eye{0};

  bool is_in_free_voxel() const { return link.empty() && !snapped; }
};

// How far an end of a flyer with that radius may be moved.
double SnapReach(const Map& map, double radius, double snap_distance);

// Its arguments must outlive it. It finds nothing once interrupted.
class EndFinder {
 public:
  // `altitude` and `radius` are the agent's.
  EndFinder(const Barriers& barriers, const View& view,
            const AltitudeBand& altitude, double radius, double snap_distance,
            Interrupt interrupt);

  // An end on a floor, or barely under one, goes on top of it. An end on a wall
  // goes to its front.
  std::optional<PathEnd> Find(const Vec3& point) const;

  // For when the first choice leads nowhere: any side that the point may
  // belong to and that connects with `other`.
  std::optional<PathEnd> FindConnectedTo(const Vec3& point,
                                         const PathEnd& other) const;

  // The point, or the top of the floor that it is on or barely under.
  Vec3 RaiseOntoFloor(const Vec3& point) const;

 private:
  using Accept = absl::FunctionRef<bool(const Place&, const Vec3&)>;

  // What one look for a box starts from.
  struct BoxQuery {
    Vec3 point;  // The caller's.
    Vec3 eye;
    const Place* other = nullptr;  // Null if any box will do.
    Map::FromSurface rule = Map::FromSurface::kEitherSide;
    bool must_be_in_play = false;
  };

  std::optional<PathEnd> FindOwnSide(const Vec3& point,
                                     const PathEnd* other_end) const;
  std::optional<PathEnd> SnapToFront(const Vec3& point, const Vec3& top,
                                     const Place* other) const;
  std::optional<PathEnd> FindFarSide(const Vec3& point) const;
  std::optional<PathEnd> Link(const BoxQuery& query) const;
  std::optional<PathEnd> Snap(const BoxQuery& query) const;

  // Offers `accept` the boxes that the eye can see, nearest first, each with
  // its nearest point, until it takes one.
  void ForBoxesInSight(const BoxQuery& query, double reach,
                       Accept accept) const;

  // Just beyond each triangle within `depth` that `may_cross`.
  std::vector<Vec3> EyesBeyond(
      const Vec3& point, double depth,
      absl::FunctionRef<bool(const Facet&)> may_cross) const;
  bool IsUnderABackFace(const Vec3& point) const;
  bool IsEnclosed(const Vec3& point) const;
  bool IsBuried(const Vec3& point) const;
  bool HasFloorBelow(const Vec3& point) const;
  bool IsInPlay(const Box& box, const Vec3& point) const;

  const Barriers barriers_;
  const Map& map_;
  const PlumbLine plumb_;
  const int up_;  // The index of the vertical axis.
  const View& view_;
  const AltitudeBand& altitude_;
  const Band band_;
  const double radius_;
  const bool snaps_by_default_;
  const double snap_reach_;
  Interrupt interrupt_;
};

}  // namespace airlane
