#include "engine/search/place.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/base/limits.h"

namespace airlane {

void Target::Trim(std::vector<GridPoint>& points) const {
  if (tolerance == 0) return;
  const double reach = std::max(0.0, tolerance - kRounding);
  for (size_t i = 1; i < points.size(); ++i) {
    const GridPoint delta = points[i] - points[i - 1];
    const double length = glm::length(delta);
    const GridPoint offset = center - points[i - 1];
    double entry = 0;
    if (glm::length(offset) > reach) {
      if (length == 0) continue;
      const double along = glm::dot(offset, delta) / length;
      const double depth =
          reach * reach - LengthSquared(offset - delta * (along / length));
      if (along < 0 || depth < 0) continue;
      entry = (along - std::sqrt(depth)) / length;
    }
    if (entry <= 1) {
      points[i] = points[i - 1] + delta * entry;
      points.resize(i + 1);
      return;
    }
  }
}

std::optional<Place> Snap(const Snapshot& snapshot, const View& view,
                          const Ignore& ignore, const Vec3& point,
                          double distance, Interrupt interrupt) {
  if (distance == 0) return std::nullopt;
  const Map& map = snapshot.map();
  const GridPoint center = map.grid().ToGrid(point);
  const Aabb reach = Aabb{point, point}.Grown(distance);
  std::vector<const Solid*> obstacles;
  snapshot.obstacles().ForEach([&](const Obstacle& obstacle) {
    if (obstacle.solid.bounds().Touches(reach) && obstacle.InForce(ignore)) {
      obstacles.push_back(&obstacle.solid);
    }
  });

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
        center, distance / map.grid().voxel_size(), on_same_side, interrupt);
    if (box && candidates <= limits::kSnapCandidates) {
      return Place{box->voxels.NearestInside(center), *box};
    }
  }
  return std::nullopt;
}

}  // namespace airlane
