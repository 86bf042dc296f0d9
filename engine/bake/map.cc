#include "engine/bake/map.h"

#include <cmath>
#include <utility>

namespace airlane {

Map::Map(Level level, Grid grid, std::vector<Layer> layers)
    : level_(std::move(level)),
      grid_(std::move(grid)),
      layers_(std::move(layers)),
      triangle_index_(
          level_.triangles.size(),
          [&](size_t i) {
            return level_.triangles[i].bounds().Grown(SurfaceThickness());
          }),
      solid_index_(level_.solids.size(),
                   [&](size_t i) { return level_.solids[i].bounds(); }) {
  level_.triangles.shrink_to_fit();
  if (level_.voxels) cell_index_ = CellIndex(*level_.voxels);
}

double Map::SurfaceThickness() const {
  return level_.triangle_error + kClearance * grid_.voxel_size();
}

bool Map::WallBetween(const Vec3& from, const Vec3& to,
                      FromSurface from_surface) const {
  const double thickness = SurfaceThickness();
  const auto crosses_triangle = [&](size_t i) {
    const Facet facet(level_.triangles[i]);
    if (!facet.Holds(from, thickness)) {
      return facet.IsCrossedBy(from, to, thickness);
    }
    return from_surface == FromSurface::kBackIsWall &&
           facet.Height(to) < -thickness;
  };
  const auto enters_solid = [&](size_t i) {
    return level_.solids[i].IsEnteredBy(from, to);
  };
  return triangle_index_.AnyAlong(from, to, 0, crosses_triangle) ||
         solid_index_.AnyAlong(from, to, 0, enters_solid) ||
         (level_.voxels && level_.voxels->Enters(from, to));
}

void Map::Examine(Probe& probe) const {
  triangle_index_.Descend(
      probe, [&](size_t i) { probe.TryTriangle(level_.triangles[i]); });
  solid_index_.Descend(probe,
                       [&](size_t i) { level_.solids[i].Examine(probe); });
  if (level_.voxels) cell_index_.Examine(*level_.voxels, probe);
}

size_t Map::MemoryBytes() const {
  size_t bytes = sizeof(Map) + level_.triangles.capacity() * sizeof(Triangle) +
                 level_.solids.capacity() * (sizeof(Solid) + sizeof(Form)) +
                 triangle_index_.MemoryBytes() + solid_index_.MemoryBytes() +
                 cell_index_.MemoryBytes();
  if (level_.voxels) {
    bytes += level_.voxels->listed.size() * sizeof(ChunkVoxels);
  }
  for (const Layer& layer : layers_) bytes += layer.MemoryBytes();
  return bytes;
}

}  // namespace airlane
