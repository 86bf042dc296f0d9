#pragma once

#include <span>
#include <vector>

#include "engine/bake/cell_index.h"
#include "engine/bake/level.h"
#include "engine/geometry/bounds_index.h"
#include "engine/graph/layer.h"
#include "engine/octree/grid.h"
#include "engine/surface/surfaces.h"

namespace airlane {

// A baked level: its source geometry, one layer for each agent radius, and
// perhaps surfaces. Immutable once it is shared, so any number of worlds and
// threads share one.
class Map {
 public:
  // `layers` must not be empty, and must be in order of rising radius.
  Map(Level level, Grid grid, std::vector<Layer> layers);

  // Bakes them from `solids`, the level's tree at radius 0. It fails as
  // Surfaces::Bake() does.
  absl::Status AddSurfaces(Octree solids, std::vector<Walker> walkers,
                           int threads, size_t most_bytes, Interrupt interrupt);

  const Level& level() const { return level_; }
  const Grid& grid() const { return grid_; }
  const std::vector<Layer>& layers() const { return layers_; }

  // Null, and empty, unless it was baked with walkers.
  const Surfaces::Ptr& surfaces() const { return surfaces_; }
  std::span<const Walker> walkers() const {
    return surfaces_ == nullptr ? std::span<const Walker>()
                                : surfaces_->walkers();
  }
  Site site() const;

  // What to make of a segment that starts on a triangle and leaves by its back.
  enum class FromSurface { kBackIsWall, kEitherSide };

  // Whether the segment passes through a triangle, or goes into a solid or a
  // solid cell from outside. Exact, and takes no account of any radius.
  bool WallBetween(const Vec3& from, const Vec3& to,
                   FromSurface from_surface) const;

  // Shows the probe the level's triangles, solids and solid cells.
  void Examine(Probe& probe) const;

  size_t MemoryBytes() const;

 private:
  // Points this near a triangle count as on it.
  double SurfaceThickness() const;

  void Draw(SpanField& field) const;

  Level level_;
  Grid grid_;
  std::vector<Layer> layers_;
  BoundsIndex triangle_index_;
  BoundsIndex solid_index_;
  CellIndex cell_index_;
  Surfaces::Ptr surfaces_;
};

}  // namespace airlane
