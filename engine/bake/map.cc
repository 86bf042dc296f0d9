#include "engine/bake/map.h"

#include <limits>
#include <utility>

#include "engine/bake/bake.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/octree/region_tree.h"

namespace airlane {

namespace {

NodePtr WithoutIds(const NodePtr& node) {
  if (node == nullptr) return nullptr;
  if (node->is_open()) return MakeOpenNode();
  if (!node->is_branch()) return MakeChunkNode(node->chunk());
  Children children;
  std::ranges::transform(node->children(), children.begin(), WithoutIds);
  return MakeBranchNode(std::move(children));
}

}  // namespace

Map::Map(Level level, LevelIndex index, Grid grid, std::vector<Layer> layers,
         Tiling tiling)
    : baked_(std::make_shared<Baked>(Baked{std::move(level), std::move(index),
                                           std::move(grid), std::move(layers),
                                           std::move(tiling)})) {
  Baked& baked = *baked_;
  AIRLANE_ASSERT(!baked.layers.empty());
  AIRLANE_ASSERT(std::ranges::is_sorted(baked.layers, {}, &Layer::radius));
  baked.level.triangles.shrink_to_fit();
  baked.level_bounds = baked.level.Bounds();
  if (baked.level.voxels) baked.cell_index = CellIndex(*baked.level.voxels);
  baked.lazy = std::vector<LazyParts>(baked.layers.size());
  for (const Layer& layer : baked.layers) {
    views_.push_back(std::make_shared<const View>(layer));
  }
}

const NodePtr& Map::Graft(size_t layer) const {
  LazyParts& lazy = baked_->lazy[layer];
  std::call_once(lazy.has_graft, [&] {
    const Octree& tree = layers()[layer].tree();
    lazy.graft = WithoutIds(tree.root());
    RegionTree::Of({lazy.graft, tree.cube(), tree.extent()}, NeverInterrupt)
        .IgnoreError();
  });
  return lazy.graft;
}

std::shared_ptr<const Map> Map::WithRoomRound(double radius) const {
  const std::lock_guard lock(baked_->roomy->mutex);
  const auto [entry, is_new] = baked_->roomy->by_radius.try_emplace(radius);
  if (is_new && grid().plan().gap == Gap::kFree) {
    const double room = 2 * radius + 4 * grid().coarsest_voxel_size();
    entry->second = Bake(level(), {.voxel_size = grid().voxel_size(),
                                   .radii = {radius},
                                   .bounds = level_bounds().Grown(room),
                                   .plan = grid().plan(),
                                   .threads = 1})
                        .value_or(nullptr);
  }
  return entry->second;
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
  return {grid(), Axes(level().up), [this](SpanField& field) { Draw(field); }};
}

void Map::ForEachPieceIn(const Aabb& box, const PieceVisitor& visit) const {
  if (is_altered()) return geometry_->ForEachIn(box, visit);
  index().triangles.AnyIn(box, [&](size_t i) {
    const Triangle& triangle = level().triangles[i];
    if (triangle.bounds().Touches(box)) visit.triangle(triangle);
    return false;
  });
  index().solids.AnyIn(box, [&](size_t i) {
    visit.solid(level().solids[i]);
    return false;
  });
  if (level().voxels) {
    cell_index().ForEachPillarIn(*level().voxels, box, Axes(level().up).up(),
                                 visit.block);
  }
}

void Map::Draw(SpanField& field) const {
  const double error = level().triangle_error;
  ForEachPieceIn(field.Surroundings().Grown(error),
                 {[&](const Triangle& triangle) { field.Add(triangle, error); },
                  [&](const Solid& solid) { field.Add(Prop{&solid}); },
                  [&](const Aabb& pillar) { field.AddBlock(pillar, true); }});
  const int up = Axes(level().up).up();
  // A mesh level's bounds only limit where feet can go, but a voxel level ends
  // in a wall, so it gets a lid.
  if (level().is_only_voxels()) {
    Aabb lid = grid().bounds();
    lid.lo[up] = lid.hi[up];
    lid.hi[up] += grid().voxel_size();
    field.AddBlock(lid, false);
  }
}

const PlaySpace& Map::PlaySpaceOf(const Layer& layer) const {
  LazyParts& lazy = baked_->lazy[IndexOf(layer)];
  std::call_once(lazy.has_space, [&] {
    lazy.space.emplace(PlumbLine(level(), index()), grid(), layer);
  });
  return *lazy.space;
}

bool Map::IsInPlay(const View& view, const Box& box,
                   const std::optional<Vec3>& point) const {
  if (!view.has_landmarks() &&
      !view.layer().tree().BoxAt(Voxel(box.voxels.center()))) {
    return true;
  }
  const PlaySpace& play = PlaySpaceOf(view.layer());
  return point ? play.Includes(view.ComponentOf(box), *point)
               : play.Includes(view.ComponentOf(box));
}

// Far from the origin, floats are too coarse to tell which side of a triangle a
// point is on, so the thickness grows there.
double Map::SurfaceThickness(const Vec3& point) const {
  const double rounding =
      MaxComponent(glm::abs(point)) * std::numeric_limits<float>::epsilon();
  return level().triangle_error +
         std::clamp(rounding, kWeld * grid().voxel_size(),
                    kClearance / 2 * grid().voxel_size());
}

bool Map::AnyFacetNear(const Vec3& point, double reach,
                       absl::FunctionRef<bool(const Facet&)> test) const {
  const Aabb around = Aabb{point, point}.Grown(reach);
  const auto passes = [&](const Triangle& triangle) {
    if (!triangle.bounds().Touches(around)) return false;
    const Facet facet(triangle);
    return facet.Holds(point, reach) && test(facet);
  };
  if (!is_altered()) {
    return index().triangles.AnyIn(
        around, [&](size_t i) { return passes(level().triangles[i]); });
  }
  bool any = false;
  geometry_->ForEachIn(
      around, {[&](const Triangle& triangle) { any = any || passes(triangle); },
               [](const Solid&) {}, [](const Aabb&) {}});
  return any;
}

bool Map::WallBetween(const Vec3& from, const Vec3& to,
                      FromSurface from_surface) const {
  const double thickness = SurfaceThickness(from);
  const auto crosses_triangle = [&](const Triangle& triangle) {
    const Facet facet(triangle);
    if (!facet.Holds(from, thickness)) {
      return facet.IsCrossedBy(from, to, thickness);
    }
    return from_surface == FromSurface::kBackIsWall &&
           facet.Height(to) < -thickness;
  };
  if (is_altered()) {
    bool any = false;
    geometry_->ForEachIn(
        Aabb{glm::min(from, to), glm::max(from, to)}.Grown(thickness),
        {[&](const Triangle& triangle) {
           any = any || crosses_triangle(triangle);
         },
         [&](const Solid& solid) { any = any || solid.IsEnteredBy(from, to); },
         [&](const Aabb& block) {
           const Aabb inside = block.Grown(-thickness);
           any =
               any || (!inside.Contains(from) && inside.IsCrossedBy(from, to));
         }});
    return any;
  }
  const auto crosses = [&](size_t i) {
    return crosses_triangle(level().triangles[i]);
  };
  const auto enters_solid = [&](size_t i) {
    return level().solids[i].IsEnteredBy(from, to);
  };
  return index().triangles.AnyAlong(from, to, thickness, crosses) ||
         index().solids.AnyAlong(from, to, 0, enters_solid) ||
         (level().voxels && level().voxels->Enters(from, to));
}

void Map::Examine(Probe& probe) const {
  if (is_altered()) return geometry_->Examine(probe);
  index().triangles.Descend(
      probe, [&](size_t i) { probe.TryTriangle(level().triangles[i]); });
  index().solids.Descend(probe,
                         [&](size_t i) { level().solids[i].Examine(probe); });
  if (level().voxels) {
    cell_index().Examine(*level().voxels, probe,
                         [&](const Aabb& block) { probe.TryBox(block); });
  }
}

size_t Map::MemoryBytes() const {
  size_t bytes =
      sizeof(Map) + level().triangles.capacity() * sizeof(Triangle) +
      level().solids.capacity() * (sizeof(Solid) + sizeof(PreparedShape)) +
      index().MemoryBytes() + cell_index().MemoryBytes();
  if (level().voxels) {
    bytes += level().voxels->listed.size() * sizeof(ChunkVoxels);
  }
  for (const Layer& layer : layers()) bytes += layer.MemoryBytes();
  if (surfaces_ != nullptr) bytes += surfaces_->MemoryBytes();
  return bytes;
}

}  // namespace airlane
