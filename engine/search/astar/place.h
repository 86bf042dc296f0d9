// The two ends of a search, in grid space.
#pragma once

#include <optional>

#include "engine/octree/octree.h"
#include "engine/octree/sight.h"

namespace airlane {

// A clear point and the box that holds it.
struct Place {
  GridPoint point{0};
  Box box;
};

// Where a search is to end, and the altitudes that it must keep to.
struct Target {
  Place place;
  Band band{};

  bool IsMetIn(const VoxelBox& box) const {
    return box.lo == place.box.voxels.lo;
  }

  // The point of `box` that is nearest the target.
  GridPoint EndIn(const VoxelBox& box) const {
    return IsMetIn(box) ? place.point : band.NearestIn(box, place.point);
  }
};

// The place at `point`, or nothing if the point is blocked or outside the band.
// A point at the very edge of the band may move by up to kInset, into a voxel
// that has room within the band.
inline std::optional<Place> PlaceAt(const Octree& tree, const Band& band,
                                    const GridPoint& point) {
  const std::optional<Box> box = ClearBoxAt(tree, point);
  if (!box || !band.Contains(point)) return std::nullopt;
  if (band.voxels().Contains(Voxel(point))) return Place{point, *box};
  const GridPoint moved = band.NearestIn(band.voxels(), point);
  if (!InSight(tree, point, moved)) return std::nullopt;
  return Place{moved, tree.BoxAt(Voxel(moved)).value_or(*box)};
}

}  // namespace airlane
