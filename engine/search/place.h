// The two ends of a search, in grid space.
#pragma once

#include <optional>
#include <vector>

#include "engine/octree/octree.h"
#include "engine/world/barriers.h"

namespace airlane {

// A clear point and the box that holds it.
struct Place {
  GridPoint point{0};
  Box box;
};

// Where a search may stop: in the box of `place`, or anywhere within
// `tolerance` voxels of `center`. With no tolerance the two points are one.
struct Target {
  Place place;
  GridPoint center{0};
  double tolerance = 0;
  Band band{};

  static Target At(const Place& place, const Band& band = {}) {
    return {place, place.point, 0, band};
  }

  bool IsMetIn(const VoxelBox& box) const {
    return box.lo == place.box.voxels.lo ||
           (tolerance > 0 && LengthSquared(band.NearestIn(box, center) -
                                           center) <= tolerance * tolerance);
  }

  // The nearest that a path which ends in `box` gets.
  GridPoint EndIn(const VoxelBox& box) const {
    return box.lo == place.box.voxels.lo ? place.point
                                         : band.NearestIn(box, center);
  }

  // Ends a path where it first comes within the tolerance.
  void Trim(Line& points) const;
};

// Nothing unless the point is clear and within the band. A point at the band's
// very edge may move by up to kInset, into a voxel that the band has room in.
std::optional<Place> PlaceAt(const Octree& tree, const Band& band,
                             const GridPoint& point);

// The nearest free place within `distance` of a blocked `point` that has no
// wall, obstacle or forbidden zone between the two. World units. Nothing if
// interrupted.
std::optional<Place> Snap(const Barriers& barriers, const View& view,
                          const Band& band, const Vec3& point, double distance,
                          Interrupt interrupt);

}  // namespace airlane
