#include "engine/world/rebuild.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "engine/bake/rasterizer.h"
#include "engine/base/invariant.h"
#include "engine/base/limits.h"
#include "engine/octree/children_of.h"

namespace airlane {
namespace {

using Props = absl::InlinedVector<Prop, 4>;

constexpr size_t kChunksPerPoll = 8;

bool BlockAlike(const Obstacle& a, const Obstacle& b) {
  return a.threshold == b.threshold && a.baked.form() == b.baked.form() &&
         a.baked.pose() == b.baked.pose();
}

// Descends the current tree and the baked tree side by side, into the cubes
// that a changed prop touches. It redraws the chunks at the bottom, and makes
// new branches on the way back up. All other nodes are shared. A null node is
// fully blocked.
class Rebuilder {
 public:
  Rebuilder(const Grid& grid, double radius, PropsIn present,
            RebuildProgress& progress, Interrupt interrupt)
      : grid_(grid),
        radius_(radius),
        extent_(grid.Extent(radius)),
        present_(present),
        progress_(progress),
        interrupt_(interrupt) {}

  // `was` is the tree with no obstacles from which `current` was made.
  Octree Run(const Octree& current, const Octree& baked, const Octree& was,
             std::span<const Prop> changed) {
    AIRLANE_ASSERT(current.cube() == baked.cube());
    NodePtr root = Update(current.cube(), current.root(), baked.root(),
                          was.root(), changed);
    if (!interrupted_) progress_.next_key = current.cube().end_key();
    progress_.is_finished = !interrupted_;
    return {std::move(root), current.cube(), current.extent()};
  }

 private:
  // Returns the new node for `cube`: `baked` itself if no prop changes it.
  // `changed` holds the changed props that touch the parent cube.
  NodePtr Update(const Cube& cube, const NodePtr& current, const NodePtr& baked,
                 const NodePtr& was, std::span<const Prop> changed) {
    if (baked == nullptr || !cube.voxels().Overlaps(extent_)) return nullptr;
    const Aabb surroundings = Rasterizer(grid_, radius_).Surroundings(cube);
    const auto cover = [&](const Prop& prop) {
      return prop.bounds().Touches(surroundings)
                 ? RasterizerFor(prop).Cover(*prop.solid, cube)
                 : Coverage::kNone;
    };
    // Keep the current node if no change reaches it, or if an earlier,
    // interrupted run has done it.
    Props changed_here;
    for (const Prop& prop : changed) {
      if (cover(prop) != Coverage::kNone) changed_here.push_back(prop);
    }
    const bool is_remodelled =
        baked != was && !(IsOpen(baked) && IsOpen(was) &&
                          baked->boxes.begin == was->boxes.begin);
    if ((changed_here.empty() && !is_remodelled) || interrupted_ ||
        cube.end_key() <= progress_.next_key) {
      return current;
    }
    const bool is_chunk = grid_.IsChunk(cube);
    if (is_chunk) CountAndPoll(cube);

    // Find the props that are here now. An existing branch is descended anyway
    // unless one prop fills it, so only the props at its centre matter. That
    // keeps the work independent of the props that are far from a change.
    const bool was_branch =
        !is_remodelled && current != nullptr && current->is_branch();
    const Vec3 center = surroundings.center();
    Props present_here;
    bool filled = false;
    present_(was_branch ? Aabb{center, center}.Grown(radius_) : surroundings,
             [&](const Prop& prop) {
               const Coverage coverage = filled ? Coverage::kFull : cover(prop);
               filled = coverage == Coverage::kFull;
               if (coverage == Coverage::kPartial) present_here.push_back(prop);
             });
    if (filled) return nullptr;
    if (is_chunk) DropPropsCulledAbove(cube, changed_here, present_here);
    if (present_here.empty() && !was_branch) return baked;
    if (is_chunk) return UpdateChunk(cube, current, baked, present_here);

    const ChildrenOf current_parts(current);
    const ChildrenOf baked_parts(baked);
    const ChildrenOf was_parts(is_remodelled ? was : no_node_);
    Children children;
    for (unsigned i = 0; i < 8; ++i) {
      const NodePtr& old = current_parts[i];
      children[i] =
          Update(cube.Child(i), old, baked_parts[i],
                 (is_remodelled ? was_parts : baked_parts)[i], changed_here);
      if (!is_remodelled && IsOpen(old) && IsOpen(children[i])) {
        children[i] = old;
      }
    }
    // Reuse an equal node if there is one, so that the tree stays canonical.
    if (was_branch && children == current->children()) return current;
    if (baked->is_open() ? AllOpen(children, cube, extent_)
                         : children == baked->children()) {
      return baked;
    }
    return AllBlocked(children) ? nullptr : MakeBranchNode(std::move(children));
  }

  // The rasterizer's test is conservative, so a prop may pass it for a chunk
  // and yet fail it for a larger cube round that chunk. Such a prop must not be
  // drawn, since the descent that removes it later would never get here. The
  // props in `descended` are known to pass at every level.
  void DropPropsCulledAbove(const Cube& chunk, const Props& descended,
                            Props& props) const {
    const auto stops_above = [&](const Prop& prop) {
      if (std::ranges::count(descended, prop.solid, &Prop::solid) > 0) {
        return false;
      }
      for (int level = chunk.level + 1; level <= grid_.root().level; ++level) {
        const Cube above{chunk.origin >> level << level, level};
        if (RasterizerFor(prop).Cover(*prop.solid, above) == Coverage::kNone) {
          return true;
        }
      }
      return false;
    };
    props.erase(std::remove_if(props.begin(), props.end(), stops_above),
                props.end());
  }

  // An interruption takes effect after this chunk, so every run makes progress.
  void CountAndPoll(const Cube& chunk) {
    if (++progress_.chunks % kChunksPerPoll != 0 || !interrupt_()) return;
    interrupted_ = true;
    progress_.next_key = chunk.end_key();
  }

  Rasterizer RasterizerFor(const Prop& prop) const {
    return {grid_, radius_ + prop.growth};
  }

  // Rebuilds one chunk: draws the props over its baked voxels. If the result is
  // new, Chunk's constructor merges the free voxels into boxes.
  NodePtr UpdateChunk(const Cube& cube, const NodePtr& current,
                      const NodePtr& baked, std::span<const Prop> props) const {
    const ChunkVoxels fixed = baked->is_open()
                                  ? ChunkVoxels::Outside(cube, extent_)
                                  : baked->chunk()->blocked;
    ChunkVoxels blocked = fixed;
    for (const Prop& prop : props) {
      RasterizerFor(prop).Draw(*prop.solid, cube, blocked);
    }
    if (blocked == fixed) return baked;
    if (blocked.full()) return nullptr;
    if (current != nullptr && !current->is_open() &&
        current->chunk()->blocked == blocked) {
      return current;
    }
    return MakeRebuiltChunkNode(std::make_shared<const Chunk>(blocked), *baked);
  }

  const Grid& grid_;
  double radius_;
  VoxelBox extent_;
  PropsIn present_;
  RebuildProgress& progress_;
  Interrupt interrupt_;
  const NodePtr no_node_;
  bool interrupted_ = false;
};

// Counts the chunks that a solid's surface crosses.
struct SurfaceCount {
  // False as soon as the count passes limits::kChunksPerObstacle.
  bool Fits(const Cube& cube) {
    if (!cube.voxels().Overlaps(extent) ||
        rasterizer.Cover(solid, cube) != Coverage::kPartial) {
      return true;
    }
    if (grid.IsChunk(cube)) {
      if (++chunks % kChunksPerPoll == 0) pause();
      return chunks <= limits::kChunksPerObstacle;
    }
    for (unsigned i = 0; i < 8; ++i) {
      if (!Fits(cube.Child(i))) return false;
    }
    return true;
  }

  const Grid& grid;
  Rasterizer rasterizer;
  const Solid& solid;
  VoxelBox extent;
  absl::FunctionRef<void()> pause;
  size_t chunks = 0;
};

}  // namespace

std::vector<Prop> ChangedObstacles(const Contents& before, const Contents& now,
                                   const Ignore& ignore) {
  std::vector<Prop> changed;
  now.obstacles.ForEachChangeSince(
      before.obstacles, [&](const Obstacle* old, const Obstacle* latest) {
        const bool blocked = old != nullptr && old->InForce(ignore);
        const bool blocks = latest != nullptr && latest->InForce(ignore);
        if (blocked && blocks && BlockAlike(*old, *latest)) return;
        if (blocked) changed.push_back(PropOf(*old));
        if (blocks) changed.push_back(PropOf(*latest));
      });
  return changed;
}

ViewPtr Rebuild(const Map& map, const ViewPtr& before, PropsIn present,
                std::span<const Prop> changed, RebuildProgress& progress,
                Interrupt interrupt, const Map* earlier) {
  const Layer& layer = before->layer();
  const size_t index = map.IndexOf(layer);
  const View& bare = *map.bare_view(index);
  Octree tree =
      Rebuilder(map.grid(), layer.radius(), present, progress, interrupt)
          .Run(before->tree(), bare.tree(),
               (earlier == nullptr ? map : *earlier).bare_view(index)->tree(),
               changed);
  if (tree.root() == before->tree().root() &&
      bare.has_landmarks() == before->has_landmarks()) {
    return before;
  }
  return std::make_shared<const View>(layer, std::move(tree),
                                      bare.has_landmarks());
}

Surfaces::Ptr Rebuild(const Map& map, const Surfaces::Ptr& before,
                      PropsIn present, std::span<const Prop> changed,
                      RebuildProgress& progress, Interrupt interrupt,
                      const Map* earlier, std::span<const Prop> remodelled) {
  progress.is_finished = changed.empty() && remodelled.empty();
  if (progress.is_finished) return before;
  const Surfaces& baked = *map.surfaces();
  Octree solids =
      Rebuilder(map.grid(), 0, present, progress, interrupt)
          .Run(before->solids(), baked.solids(),
               (earlier == nullptr ? map : *earlier).surfaces()->solids(),
               changed);
  std::vector<Prop> dirty(changed.begin(), changed.end());
  dirty.insert(dirty.end(), remodelled.begin(), remodelled.end());
  Surfaces::Ptr after =
      before->Update(map.site(), &baked, std::move(solids), present, dirty,
                     progress.tiles, interrupt);
  if (progress.tiles != Surfaces::kFinished) progress.is_finished = false;
  return after;
}

absl::Status CheckFootprint(const Map& map, const Prop& prop) {
  if (map.surfaces() == nullptr) return absl::OkStatus();
  return map.surfaces()->CheckSize(map.site(), prop);
}

absl::Status CheckObstacleSize(const Grid& grid, const Layer& layer,
                               const Prop& prop,
                               absl::FunctionRef<void()> pause) {
  const Solid& solid = *prop.solid;
  const double radius = layer.radius() + prop.growth;
  const Vec3 chunks_across =
      solid.bounds().Grown(radius).size() / (kChunkSide * grid.voxel_size()) +
      2.0;
  if (chunks_across.x * chunks_across.y * chunks_across.z <=
          static_cast<double>(limits::kChunksPerObstacle) ||
      SurfaceCount{grid, {grid, radius}, solid, layer.tree().extent(), pause}
          .Fits(grid.root())) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the obstacle is too large: its surface crosses more than ",
      limits::kChunksPerObstacle,
      " chunks; make it smaller, or bake the map with larger voxels"));
}

}  // namespace airlane
