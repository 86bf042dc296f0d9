#include "engine/search/place.h"

#include <algorithm>
#include <vector>

#include "engine/base/limits.h"

namespace airlane {

std::optional<Place> Snap(const Snapshot& snapshot, const View& view,
                          const Vec3& point, double distance) {
  if (distance == 0) return std::nullopt;
  const Map& map = snapshot.map();
  const GridPoint center = map.grid().ToGrid(point);
  const std::vector<const Solid*> obstacles =
      snapshot.obstacles().Touching(Aabb{point, point}.Grown(distance));

  // A point that lies on a floor belongs above it, if there is room there.
  for (const auto rule :
       {Map::FromSurface::kBackIsWall, Map::FromSurface::kEitherSide}) {
    int candidates = 0;
    const auto on_same_side = [&](const Box& box) {
      if (++candidates > limits::kSnapCandidates) return true;
      const Vec3 free = map.grid().ToWorld(box.voxels.NearestInside(center));
      return !map.WallBetween(point, free, rule) &&
             std::none_of(obstacles.begin(), obstacles.end(),
                          [&](const Solid* solid) {
                            return solid->IsEnteredBy(point, free);
                          });
    };
    const std::optional<Box> box = view.tree().NearestBox(
        center, distance / map.grid().voxel_size(), on_same_side);
    if (box && candidates <= limits::kSnapCandidates) {
      return Place{box->voxels.NearestInside(center), *box};
    }
  }
  return std::nullopt;
}

}  // namespace airlane
