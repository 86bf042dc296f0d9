#include "engine/world/rebuild.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "engine/bake/rasterizer.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

using Props = absl::InlinedVector<Prop, 4>;

constexpr size_t kChunksPerPoll = 8;

bool BlockAlike(const Obstacle& a, const Obstacle& b) {
  return a.threshold == b.threshold && a.baked.form() == b.baked.form() &&
         a.baked.pose() == b.baked.pose();
}

bool IsOpen(const NodePtr& node) { return node != nullptr && node->is_open(); }

// Also looks inside blocked and open nodes, whose parts are like the whole.
// The parts of an open node are all one, which is not baked.
class PartsOf {
 public:
  explicit PartsOf(const NodePtr& whole) : whole_(whole) {
    if (!IsOpen(whole)) return;
    part_ = whole->is_baked()
                ? MakeOpenNode({whole->boxes.begin | kRebuiltFlag})
                : whole;
  }

  const NodePtr& operator[](unsigned index) const {
    return whole_ != nullptr && whole_->is_branch() ? whole_->children()[index]
                                                    : part_;
  }

 private:
  const NodePtr& whole_;
  NodePtr part_;
};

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

  Octree Run(const Octree& current, const Octree& baked,
             std::span<const Prop> changed) {
    NodePtr root =
        Update(current.cube(), current.root(), baked.root(), changed);
    if (!interrupted_) progress_.next_key = current.cube().end_key();
    progress_.is_finished = !interrupted_;
    return {std::move(root), current.cube(), current.extent()};
  }

 private:
  // Returns the new node for `cube`: `baked` itself if no prop changes it.
  // `changed` holds those that reached the parent cube.
  NodePtr Update(const Cube& cube, const NodePtr& current, const NodePtr& baked,
                 std::span<const Prop> changed) {
    if (baked == nullptr || !cube.voxels().Overlaps(extent_)) return nullptr;
    const Aabb surroundings = Rasterizer(grid_, radius_).Surroundings(cube);
    const auto cover = [&](const Prop& prop) {
      return prop.bounds().Touches(surroundings)
                 ? RasterizerFor(prop).Cover(*prop.solid, cube)
                 : Coverage::kNone;
    };
    Props changed_here;
    for (const Prop& prop : changed) {
      if (cover(prop) != Coverage::kNone) changed_here.push_back(prop);
    }
    if (changed_here.empty() || interrupted_ ||
        cube.end_key() <= progress_.next_key) {
      return current;
    }
    const bool is_chunk = grid_.IsChunk(cube);
    if (is_chunk) Count(cube);

    // A branch is descended unless one prop fills it, and that prop is at its
    // centre. So the work does not follow the props that are far from a change.
    const bool was_branch = current != nullptr && current->is_branch();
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
    if (is_chunk) KeepThoseThatDescendTo(cube, changed_here, present_here);
    if (present_here.empty() && !was_branch) return baked;
    if (is_chunk) return UpdateChunk(cube, current, baked, present_here);

    const PartsOf current_parts(current);
    const PartsOf baked_parts(baked);
    Children children;
    for (unsigned i = 0; i < 8; ++i) {
      const NodePtr& old = current_parts[i];
      children[i] = Update(cube.Child(i), old, baked_parts[i], changed_here);
      if (IsOpen(old) && IsOpen(children[i])) children[i] = old;
    }
    if (was_branch && children == current->children()) return current;
    if (baked->is_open() ? AllOpen(children, cube, extent_)
                         : children == baked->children()) {
      return baked;
    }
    return AllBlocked(children) ? nullptr : MakeBranchNode(std::move(children));
  }

  // The rasterizer errs towards too much, so a chunk may pass its test where a
  // cube round it has failed. A prop must not be drawn there, since its own
  // removal would never come that way.
  void KeepThoseThatDescendTo(const Cube& chunk, const Props& descended,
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

  // The chunk is still done if this is interrupted, so every try gets further.
  void Count(const Cube& chunk) {
    if (++progress_.chunks % kChunksPerPoll != 0 || !interrupt_()) return;
    interrupted_ = true;
    progress_.next_key = chunk.end_key();
  }

  Rasterizer RasterizerFor(const Prop& prop) const {
    return {grid_, radius_ + prop.growth};
  }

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
  bool interrupted_ = false;
};

// Counts the chunks that a solid's surface crosses, as far as the limit.
struct SurfaceCount {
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
                Interrupt interrupt) {
  const Layer& layer = before->layer();
  Octree tree =
      Rebuilder(map.grid(), layer.radius(), present, progress, interrupt)
          .Run(before->tree(), layer.tree(), changed);
  if (tree.root() == before->tree().root()) return before;
  return std::make_shared<const View>(layer, std::move(tree));
}

Surfaces::Ptr Rebuild(const Map& map, const Surfaces::Ptr& before,
                      PropsIn present, std::span<const Prop> changed,
                      RebuildProgress& progress, Interrupt interrupt) {
  progress.is_finished = changed.empty();
  if (changed.empty()) return before;
  const Surfaces& baked = *map.surfaces();
  Octree solids = Rebuilder(map.grid(), 0, present, progress, interrupt)
                      .Run(before->solids(), baked.solids(), changed);
  Surfaces::Ptr after =
      before->Update(map.site(), baked, std::move(solids), present, changed,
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
