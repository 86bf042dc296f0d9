// Connects a flight's start or goal (an "end") to the free boxes of a view.
//
// Most ends lie in a free voxel, and need nothing more. An end that is in a
// blocked voxel but clear of the true shapes is linked to a box by a sphere
// cast. An end that is really blocked, such as a player's feet, is snapped: the
// agent's sphere starts in a box on the end's side of all walls, and slides as
// near to the end as it can.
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

  // The waypoints from `point` to `place`, without the latter. Empty if the two
  // are the same.
  std::vector<Vec3> link{};

  bool snapped = false;

  // The caller's point, moved out of any surface that it lay in. Line-of-sight
  // tests start here.
  Vec3 eye{0};

  bool is_in_free_voxel() const { return link.empty() && !snapped; }
};

// The farthest that snapping may move an end, for a flyer of that radius.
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

  // For when the result of Find() is cut off from the other end. Tries each
  // side of a surface that the point may belong to, for one that connects with
  // `other`.
  std::optional<PathEnd> FindConnectedTo(const Vec3& point,
                                         const PathEnd& other) const;

  // If the point is on a floor or barely under it, returns the point just above
  // that floor. Otherwise returns the point itself.
  Vec3 RaiseOntoFloor(const Vec3& point) const;

 private:
  using Accept = absl::FunctionRef<bool(const Place&, const Vec3&)>;

  // The parameters of one search for a box near an end.
  struct BoxQuery {
    Vec3 point;  // As the caller gave it.
    Vec3 eye;
    const Place* other = nullptr;  // If set, the box must connect to it.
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

  // Calls `accept` for each box that the eye can see, nearest first, until it
  // returns true. It gets the box's nearest point, in grid and world space.
  void ForBoxesInSight(const BoxQuery& query, double reach,
                       Accept accept) const;

  // Points just beyond the triangles within `depth` of `point` for which
  // `may_cross` is true.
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
