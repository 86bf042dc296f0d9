#include "engine/bake/play_space.h"

#include <algorithm>

namespace airlane {
namespace {

// A level is indoors if its enclosed floor area exceeds this fraction of the
// floor area that is open to the sky. It is below 1 because a building's roof
// counts as open floor, and is larger than the floor under it.
constexpr double kIndoorShare = 0.6;

// A component with less than this fraction of the level's playable floor is a
// cavity, not a room.
constexpr double kLeastRoomShare = 0.02;

struct FloorCount {
  double columns = 0;
  bool sees_sky = false;
};

// Counts the floors of each component of the layer.
std::vector<FloorCount> CountFloors(const PlumbLine& plumb,
                                    const Terrain& terrain, const Grid& grid,
                                    const Layer& layer) {
  const int up = plumb.up();
  const Aabb& bounds = grid.bounds();
  const double headroom = 2 * layer.radius() + 6 * grid.coarsest_voxel_size();
  std::vector<FloorCount> floors(layer.components().size());
  ForEachColumn(terrain.bounds.Clipped(bounds), up, [&](Vec3 point) {
    const Sheets sheets = terrain.SheetsAt(plumb, point);
    for (size_t i = 0; i < sheets.size(); ++i) {
      const bool is_top = i + 1 == sheets.size();
      if (!terrain.IsFloor(sheets, i) ||
          (!is_top && !sheets[i + 1].faces_down)) {
        continue;
      }
      const double ceiling = is_top ? kInfinity : sheets[i + 1].height;
      const double floor = std::max(sheets[i].height, bounds.lo[up]);
      point[up] = std::min(floor + headroom,
                           (floor + std::min(ceiling, bounds.hi[up])) / 2);
      if (point[up] < sheets[i].height || point[up] > ceiling) continue;
      if (const auto box = layer.tree().BoxAt(Voxel(grid.ToGrid(point)))) {
        FloorCount& its = floors[layer.components().of(box->id)];
        ++its.columns;
        its.sees_sky = its.sees_sky || is_top;
      }
    }
  });
  return floors;
}

}  // namespace

PlaySpace::PlaySpace(const PlumbLine& plumb, const Grid& grid,
                     const Layer& layer)
    : plumb_(plumb),
      terrain_(FindTerrain(plumb)),
      volumes_(layer.components().size()),
      included_(volumes_.size()) {
  for (BoxId box = 0; box < layer.graph().size(); ++box) {
    volumes_[layer.components().of(box)] +=
        layer.graph().box(box).voxels.volume();
  }
  if (plumb.level().Bounds().Touches(grid.bounds())) {
    IncludeByFloors(grid, layer);
  }
  if (volumes_.empty() ||
      std::find(included_.begin(), included_.end(), true) != included_.end()) {
    return;
  }
  terrain_.reset();
  const double largest = std::ranges::max(volumes_);
  for (size_t i = 0; i < volumes_.size(); ++i) {
    included_[i] = 4 * volumes_[i] >= largest;
  }
}

void PlaySpace::IncludeByFloors(const Grid& grid, const Layer& layer) {
  const Terrain terrain = terrain_.value_or(Terrain{plumb_.level().Bounds()});
  if (!terrain.bounds.Touches(grid.bounds())) return;
  const std::vector<FloorCount> floors =
      CountFloors(plumb_, terrain, grid, layer);
  double outdoors = 0;
  double indoors = 0;
  for (const FloorCount& each : floors) {
    (each.sees_sky ? outdoors : indoors) += each.columns;
  }
  const bool is_outdoors = indoors <= kIndoorShare * outdoors;
  const double least = kLeastRoomShare * (is_outdoors ? outdoors : indoors);
  for (size_t i = 0; i < floors.size(); ++i) {
    included_[i] =
        floors[i].sees_sky == is_outdoors && floors[i].columns >= least;
  }
}

}  // namespace airlane
