#include "engine/search/flying/frontier.h"

namespace airlane {
namespace {

// The layer of voxels in a loaded tile that lies against a missing one.
struct TileEdge {
  double least;  // No way through it is shorter.
  VoxelBox voxels;
  int axis;
  const MapTile* beyond;
};

// Where the shortest way between two points touches the plane of a flat box.
GridPoint TouchOf(const VoxelBox& flat, int axis, const GridPoint& from,
                  const GridPoint& to) {
  const double plane = flat.center()[axis];
  const double before = std::abs(from[axis] - plane);
  const double after = std::abs(to[axis] - plane);
  return before == 0 ? from : glm::mix(from, to, before / (before + after));
}

std::vector<TileEdge> EdgesOf(const Snapshot& snapshot, const GridPoint& from,
                              const GridPoint& goal) {
  const Tiling& tiling = snapshot.map().tiling();
  const SolidTable<Part>& parts = snapshot.alterations().parts;
  const int up = Axes(snapshot.map().level().up).up();
  std::vector<TileEdge> edges;
  for (const MapTile& tile : tiling.tiles()) {
    if (parts.Find(tile.name) == nullptr) continue;
    for (int side = 0; side < 4; ++side) {
      const int axis = side < 2 ? 0 : 3 - up;
      VoxelBox flat = tile.column;
      flat.lo[axis] = side % 2 == 0 ? flat.lo[axis] : flat.hi[axis] - 1;
      flat.hi[axis] = flat.lo[axis] + 1;
      Voxel across = flat.lo;
      across[axis] += side % 2 == 0 ? -1 : 1;
      const MapTile* beyond = tiling.At(across);
      if (beyond == nullptr || parts.Find(beyond->name) != nullptr) continue;
      const auto away = [&](const GridPoint& point) {
        return glm::distance(
            point, glm::clamp(point, GridPoint(flat.lo), GridPoint(flat.hi)));
      };
      edges.push_back({away(from) + away(goal), flat, axis, beyond});
    }
  }
  std::ranges::stable_sort(edges, {}, &TileEdge::least);
  return edges;
}

}  // namespace

std::optional<Frontier> FindFrontier(const LegContext& context,
                                     const Band& band, const Place& from,
                                     const GridPoint& goal) {
  std::optional<Frontier> best;
  double shortest = kInfinity;
  for (const TileEdge& edge : EdgesOf(context.snapshot, from.point, goal)) {
    if (edge.least >= shortest || context.interrupt()) break;
    const GridPoint aim = TouchOf(edge.voxels, edge.axis, from.point, goal);
    const VoxelBox within = edge.voxels.Clipped(band.voxels());
    context.view.tree().ForEachBoxIn(within, [&](const Box& box) {
      const GridPoint point = band.NearestIn(box.voxels.Clipped(within), aim);
      const double length =
          glm::distance(from.point, point) + glm::distance(point, goal);
      if (length < shortest &&
          context.view.Connects(from.box, box, context.interrupt)) {
        shortest = length;
        best = {{point, box}, edge.beyond};
      }
    });
  }
  return best;
}

}  // namespace airlane
