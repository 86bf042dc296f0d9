#include "engine/bake/map.h"

#include <limits>
#include <utility>

#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"

namespace airlane {

Map::Map(Level level, LevelIndex index, Grid grid, std::vector<Layer> layers)
    : level_(std::move(level)),
      grid_(std::move(grid)),
      layers_(std::move(layers)),
      index_(std::move(index)),
      play_spaces_(layers_.size()) {
  AIRLANE_ASSERT(!layers_.empty());
  AIRLANE_ASSERT(std::ranges::is_sorted(layers_, {}, &Layer::radius));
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
  const double error = level_.triangle_error;
  index_.triangles.AnyIn(surroundings.Grown(error), [&](size_t i) {
    const Triangle& triangle = level_.triangles[i];
    if (triangle.bounds().Grown(error).Touches(surroundings)) {
      field.Add(triangle, error);
    }
    return false;
  });
  index_.solids.AnyIn(surroundings, [&](size_t i) {
    field.Add(Prop{&level_.solids[i]});
    return false;
  });
  if (!level_.voxels) return;
  const int up = Axes(level_.up).up();
  cell_index_.ForEachPillarIn(
      *level_.voxels, surroundings, up,
      [&](const Aabb& pillar) { field.AddBlock(pillar, true); });
  // A mesh level's bounds only limit where feet can go, but a voxel level ends
  // in a wall, so it gets a lid.
  if (level_.is_only_voxels()) {
    Aabb lid = grid_.bounds();
    lid.lo[up] = lid.hi[up];
    lid.hi[up] += grid_.voxel_size();
    field.AddBlock(lid, false);
  }
}

const PlaySpace& Map::PlaySpaceOf(const Layer& layer) const {
  LazyPlaySpace& lazy =
      play_spaces_[static_cast<size_t>(&layer - layers_.data())];
  std::call_once(lazy.made, [&] { lazy.space.emplace(plumb(), grid_, layer); });
  return *lazy.space;
}

// Far from the origin, floats are too coarse to tell which side of a triangle a
// point is on, so the thickness grows there.
double Map::SurfaceThickness(const Vec3& point) const {
  const double rounding =
      MaxComponent(glm::abs(point)) * std::numeric_limits<float>::epsilon();
  return level_.triangle_error +
         std::clamp(rounding, kWeld * grid_.voxel_size(),
                    kClearance / 2 * grid_.voxel_size());
}

bool Map::AnyFacetNear(const Vec3& point, double reach,
                       absl::FunctionRef<bool(const Facet&)> test) const {
  const Aabb around = Aabb{point, point}.Grown(reach);
  return index_.triangles.AnyIn(around, [&](size_t i) {
    if (!level_.triangles[i].bounds().Touches(around)) return false;
    const Facet facet(level_.triangles[i]);
    return facet.Holds(point, reach) && test(facet);
  });
}

bool Map::WallBetween(const Vec3& from, const Vec3& to,
                      FromSurface from_surface) const {
  const double thickness = SurfaceThickness(from);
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
  return index_.triangles.AnyAlong(from, to, thickness, crosses_triangle) ||
         index_.solids.AnyAlong(from, to, 0, enters_solid) ||
         (level_.voxels && level_.voxels->Enters(from, to));
}

void Map::Examine(Probe& probe) const {
  index_.triangles.Descend(
      probe, [&](size_t i) { probe.TryTriangle(level_.triangles[i]); });
  index_.solids.Descend(probe,
                        [&](size_t i) { level_.solids[i].Examine(probe); });
  if (level_.voxels) cell_index_.Examine(*level_.voxels, probe);
}

size_t Map::MemoryBytes() const {
  size_t bytes =
      sizeof(Map) + level_.triangles.capacity() * sizeof(Triangle) +
      level_.solids.capacity() * (sizeof(Solid) + sizeof(PreparedShape)) +
      index_.MemoryBytes() + cell_index_.MemoryBytes();
  if (level_.voxels) {
    bytes += level_.voxels->listed.size() * sizeof(ChunkVoxels);
  }
  for (const Layer& layer : layers_) bytes += layer.MemoryBytes();
  if (surfaces_ != nullptr) bytes += surfaces_->MemoryBytes();
  return bytes;
}

}  // namespace airlane
