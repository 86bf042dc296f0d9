#include "engine/search/place.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/base/limits.h"
#include "engine/octree/sight.h"

namespace airlane {

void Target::Trim(Line& points) const {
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

std::optional<Place> PlaceAt(const Octree& tree, const Band& band,
                             const GridPoint& point) {
  const std::optional<Box> box = ClearBoxAt(tree, point);
  if (!box || !band.Contains(point)) return std::nullopt;
  if (band.voxels().Contains(Voxel(point))) return Place{point, *box};
  const GridPoint moved = band.NearestIn(band.voxels(), point);
  if (!InSight(tree, point, moved)) return std::nullopt;
  return Place{moved, tree.BoxAt(Voxel(moved)).value_or(*box)};
}

std::optional<Place> Snap(const Barriers& barriers, const View& view,
                          const Band& band, const Vec3& point, double distance,
                          Interrupt interrupt) {
  if (distance == 0) return std::nullopt;
  const Snapshot& snapshot = barriers.snapshot;
  const Map& map = snapshot.map();
  const GridPoint center = map.grid().ToGrid(point);
  const Aabb reach = Aabb{point, point}.Grown(distance);
  std::vector<const Solid*> solids;
  snapshot.obstacles().ForEach([&](const Obstacle& obstacle) {
    if (obstacle.solid.bounds().Touches(reach) &&
        obstacle.InForce(barriers.ignore)) {
      solids.push_back(&obstacle.solid);
    }
  });
  snapshot.contents().zones.ForEach([&](const Zone& zone) {
    if (zone.HasAny(barriers.forbidden_zones) &&
        zone.solid.bounds().Touches(reach)) {
      solids.push_back(&zone.solid);
    }
  });

  // A point that lies on a floor belongs above it, if there is room there.
  for (const auto rule :
       {Map::FromSurface::kBackIsWall, Map::FromSurface::kEitherSide}) {
    int candidates = 0;
    const auto on_same_side = [&](const Box& box) {
      if (++candidates > limits::kSnapCandidates) return true;
      const Vec3 free = map.grid().ToWorld(band.NearestIn(box.voxels, center));
      return !map.WallBetween(point, free, rule) &&
             std::none_of(solids.begin(), solids.end(),
                          [&](const Solid* solid) {
                            return solid->IsEnteredBy(point, free);
                          });
    };
    const std::optional<Box> box =
        view.tree().NearestBox(center, distance / map.grid().voxel_size(),
                               on_same_side, interrupt, band);
    if (box && candidates <= limits::kSnapCandidates) {
      return Place{band.NearestIn(box->voxels, center), *box};
    }
  }
  return std::nullopt;
}

}  // namespace airlane
