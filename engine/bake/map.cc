#include "engine/bake/map.h"

#include <cmath>
#include <utility>

#include "engine/base/status_macros.h"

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

absl::Status Map::AddSurfaces(Octree solids, std::vector<Walker> walkers,
                              int threads, size_t most_bytes,
                              Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(
      surfaces_, Surfaces::Bake(site(), std::move(solids), std::move(walkers),
                                threads, most_bytes, interrupt));
  return absl::OkStatus();
}

Site Map::site() const {
  return {grid_, Axes(level_.up), [this](SpanField& field) { Draw(field); }};
}

void Map::Draw(SpanField& field) const {
  const Aabb surroundings = field.Surroundings();
  triangle_index_.AnyIn(surroundings, [&](size_t i) {
    const Triangle& triangle = level_.triangles[i];
    if (triangle.bounds().Grown(level_.triangle_error).Touches(surroundings)) {
      field.Add(triangle, level_.triangle_error);
    }
    return false;
  });
  solid_index_.AnyIn(surroundings, [&](size_t i) {
    field.Add(Prop{&level_.solids[i]});
    return false;
  });
  if (!level_.voxels) return;
  const int up = Axes(level_.up).up();
  cell_index_.ForEachPillarIn(
      *level_.voxels, surroundings, up,
      [&](const Aabb& pillar) { field.AddBlock(pillar, true); });
  // A mesh's bounds only limit where feet go, but a voxel level ends in a wall.
  if (level_.is_only_voxels()) {
    Aabb lid = grid_.bounds();
    lid.lo[up] = lid.hi[up];
    lid.hi[up] += grid_.voxel_size();
    field.AddBlock(lid, false);
  }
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
  if (surfaces_ != nullptr) bytes += surfaces_->MemoryBytes();
  return bytes;
}

}  // namespace airlane
