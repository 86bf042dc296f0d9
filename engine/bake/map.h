// The result of a bake, and exact queries on its geometry.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/bake/cell_index.h"
#include "engine/bake/level.h"
#include "engine/bake/play_space.h"
#include "engine/bake/tiling.h"
#include "engine/bake/voxel_model.h"
#include "engine/graph/view.h"
#include "engine/octree/grid.h"
#include "engine/surface/surfaces.h"

namespace airlane {

// A baked level: its source geometry, one layer for each agent radius, and
// perhaps surfaces. Immutable once it is shared, so any number of worlds and
// threads share one.
//
// A world with parts or holes has an *altered* copy. That shares level() and
// layers() with the baked map, but its queries on geometry, its trees and its
// surfaces are those of the level as it now is.
class Map {
 public:
  // `layers` must not be empty, and must be sorted by radius. `index` must have
  // been built from `level`.
  Map(Level level, LevelIndex index, Grid grid, std::vector<Layer> layers,
      Tiling tiling = {});

  // These three make an altered copy, one step at a time. `views` has one for
  // each layer, and no obstacles.
  void SetGeometry(std::shared_ptr<const Geometry> geometry) {
    geometry_ = std::move(geometry);
  }
  void SetViews(std::vector<ViewPtr> views) { views_ = std::move(views); }
  void SetSurfaces(Surfaces::Ptr surfaces) { surfaces_ = std::move(surfaces); }

  // Bakes the walkers' surfaces from `solids`, the level's octree at radius 0.
  // It fails as Surfaces::Bake() does.
  absl::Status AddSurfaces(Octree solids, std::vector<Walker> walkers,
                           int threads, size_t most_bytes, Interrupt interrupt);

  const Level& level() const { return baked_->level; }
  const LevelIndex& index() const { return baked_->index; }
  const CellIndex& cell_index() const { return baked_->cell_index; }
  const Aabb& level_bounds() const { return baked_->level_bounds; }
  const Grid& grid() const { return baked_->grid; }
  const Tiling& tiling() const { return baked_->tiling; }
  const std::vector<Layer>& layers() const { return baked_->layers; }
  size_t IndexOf(const Layer& layer) const {
    return static_cast<size_t>(&layer - layers().data());
  }

  bool is_altered() const { return geometry_ != nullptr; }

  // A layer's free space with no obstacles.
  const ViewPtr& bare_view(size_t layer) const { return views_[layer]; }

  // For a tile: a copy of a layer's tree that has no box ids, so that it fits
  // into another map's tree. The first call makes it, with its regions.
  const NodePtr& Graft(size_t layer) const;

  // For a moving part: its geometry baked for that radius, with room to fly all
  // round it. The first call for a radius bakes that. Null if the bake fails.
  std::shared_ptr<const Map> WithRoomRound(double radius) const;

  // surfaces() is null, and walkers() empty, unless the map was baked with
  // walkers.
  const Surfaces::Ptr& surfaces() const { return surfaces_; }
  std::span<const Walker> walkers() const {
    return surfaces_ == nullptr ? std::span<const Walker>()
                                : surfaces_->walkers();
  }
  Site site() const;

  PlumbLine plumb() const { return {level(), index(), geometry_.get()}; }

  // The play space of one of this map's layers, computed by the first call.
  const PlaySpace& PlaySpaceOf(const Layer& layer) const;

  // Whether any of a view's box, or else a point in it, is in that play space.
  // Space that a hole or a tile has opened always is.
  bool IsInPlay(const View& view, const Box& box,
                const std::optional<Vec3>& point = {}) const;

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

  // See Geometry::ForEachIn().
  void ForEachPieceIn(const Aabb& box, const PieceVisitor& visit) const;

  size_t MemoryBytes() const;

 private:
  struct LazyParts {
    std::once_flag has_space;
    std::optional<PlaySpace> space;
    std::once_flag has_graft;
    NodePtr graft;
  };

  struct RoomyCopies {
    std::mutex mutex;
    std::map<double, std::shared_ptr<const Map>> by_radius;
  };

  // What altered copies share.
  struct Baked {
    Level level;
    LevelIndex index;
    Grid grid;
    std::vector<Layer> layers;
    Tiling tiling;
    Aabb level_bounds{};
    CellIndex cell_index{};
    std::vector<LazyParts> lazy{};  // By layer.
    std::unique_ptr<RoomyCopies> roomy = std::make_unique<RoomyCopies>();
  };

  void Draw(SpanField& field) const;

  std::shared_ptr<Baked> baked_;
  std::shared_ptr<const Geometry> geometry_;  // Null unless it is altered.
  std::vector<ViewPtr> views_;
  Surfaces::Ptr surfaces_;
};

}  // namespace airlane
