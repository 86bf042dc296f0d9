#include "engine/search/astar/place.h"

#include "engine/octree/sight.h"

namespace airlane {

std::optional<Place> PlaceAt(const Octree& tree, const Band& band,
                             const GridPoint& point) {
  const std::optional<Box> box = ClearBoxAt(tree, point);
  if (!box || !band.Contains(point)) return std::nullopt;
  if (band.voxels().Contains(Voxel(point))) return Place{point, *box};
  const GridPoint moved = band.NearestIn(band.voxels(), point);
  if (!InSight(tree, point, moved)) return std::nullopt;
  return Place{moved, tree.BoxAt(Voxel(moved)).value_or(*box)};
}

}  // namespace airlane
