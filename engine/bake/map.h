// The result of a bake, and exact queries on its geometry.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/bake/cell_index.h"
#include "engine/bake/level.h"
#include "engine/bake/play_space.h"
#include "engine/bake/voxel_model.h"
#include "engine/graph/layer.h"
#include "engine/octree/grid.h"
#include "engine/surface/surfaces.h"

namespace airlane {

// A baked level: its source geometry, one layer for each agent radius, and
// perhaps surfaces. Immutable once it is shared, so any number of worlds and
// threads share one.
class Map {
 public:
  // `layers` must not be empty, and must be sorted by radius. `index` must have
  // been built from `level`.
  Map(Level level, LevelIndex index, Grid grid, std::vector<Layer> layers);

  // Bakes the walkers' surfaces from `solids`, the level's octree at radius 0.
  // It fails as Surfaces::Bake() does.
  absl::Status AddSurfaces(Octree solids, std::vector<Walker> walkers,
                           int threads, size_t most_bytes, Interrupt interrupt);

  const Level& level() const { return level_; }
  const Grid& grid() const { return grid_; }
  const std::vector<Layer>& layers() const { return layers_; }

  // surfaces() is null, and walkers() empty, unless the map was baked with
  // walkers.
  const Surfaces::Ptr& surfaces() const { return surfaces_; }
  std::span<const Walker> walkers() const {
    return surfaces_ == nullptr ? std::span<const Walker>()
                                : surfaces_->walkers();
  }
  Site site() const;

  PlumbLine plumb() const { return {level_, index_}; }

  // The play space of one of this map's layers, computed by the first call.
  const PlaySpace& PlaySpaceOf(const Layer& layer) const;

  // Points this near a triangle count as on it. It allows for the rounding of
  // `point` to floats.
  double SurfaceThickness(const Vec3& point) const;

  // Whether a segment that starts on a triangle may leave by its back.
  enum class FromSurface { kBackIsWall, kEitherSide };

  // Whether the segment passes through a triangle, or goes into a solid or a
  // solid cell from outside. Exact, and takes no account of any radius.
  bool WallBetween(const Vec3& from, const Vec3& to,
                   FromSurface from_surface) const;

  // Whether `test` holds for any triangle within `reach` of the point.
  bool AnyFacetNear(const Vec3& point, double reach,
                    absl::FunctionRef<bool(const Facet&)> test) const;

  // Runs the probe against the level's triangles, solids and solid cells.
  void Examine(Probe& probe) const;

  size_t MemoryBytes() const;

 private:
  struct LazyPlaySpace {
    std::once_flag made;
    std::optional<PlaySpace> space;
  };

  void Draw(SpanField& field) const;

  Level level_;
  Grid grid_;
  std::vector<Layer> layers_;
  LevelIndex index_;
  CellIndex cell_index_;
  Surfaces::Ptr surfaces_;
  mutable std::vector<LazyPlaySpace> play_spaces_;  // By layer.
};

}  // namespace airlane
