#include "engine/world/rebuild.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "engine/bake/rasterizer.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

using Obstacles = absl::InlinedVector<const Obstacle*, 8>;

bool BlockAlike(const Obstacle& a, const Obstacle& b) {
  return a.threshold == b.threshold && a.baked.form() == b.baked.form() &&
         a.baked.pose() == b.baked.pose();
}

const NodePtr& RebuiltOpenNode() {
  static const NodePtr kOpen = MakeOpenNode();
  return kOpen;
}

// Also looks inside blocked and open nodes, whose parts are like the whole.
const NodePtr& ChildOf(const NodePtr& node, unsigned index) {
  static const NodePtr kBlocked;
  if (node == nullptr) return kBlocked;
  return node->is_branch() ? node->children()[index] : RebuiltOpenNode();
}

class Rebuilder {
 public:
  Rebuilder(const Grid& grid, double radius, RetiredBoxes retired,
            Interrupt interrupt)
      : grid_(grid),
        radius_(radius),
        extent_(grid.Extent(radius)),
        retired_(std::move(retired)),
        interrupt_(interrupt) {}

  // Returns the new node for `cube`: `baked` itself if no obstacle changes it.
  // The two lists hold the obstacles that reached the parent cube.
  NodePtr Update(const Cube& cube, const NodePtr& current, const NodePtr& baked,
                 ObstacleSpan changed, ObstacleSpan present) {
    if (baked == nullptr || !cube.voxels().Overlaps(extent_)) return nullptr;
    const Aabb surroundings = Rasterizer(grid_, radius_).Surroundings(cube);
    const auto cover = [&](const Obstacle& obstacle) {
      return obstacle.baked.bounds()
                     .Grown(obstacle.threshold)
                     .Touches(surroundings)
                 ? RasterizerFor(obstacle).Cover(obstacle.baked, cube)
                 : Coverage::kNone;
    };
    Obstacles changed_here;
    for (const Obstacle* obstacle : changed) {
      if (cover(*obstacle) != Coverage::kNone) changed_here.push_back(obstacle);
    }
    if (changed_here.empty() || interrupted_) return current;
    const bool is_chunk = grid_.IsChunk(cube);
    if (is_chunk && ++chunks_ % 64 == 0) interrupted_ = interrupt_();

    Obstacles present_here;
    for (const Obstacle* obstacle : present) {
      const Coverage coverage = cover(*obstacle);
      if (coverage == Coverage::kFull) return Replace(baked, nullptr);
      if (coverage == Coverage::kPartial) present_here.push_back(obstacle);
    }
    if (is_chunk) {
      return Replace(baked, UpdateChunk(cube, current, baked, present_here));
    }
    if (present_here.empty() && (current == nullptr || !current->is_branch())) {
      return Replace(baked, baked);
    }

    Children children;
    for (unsigned i = 0; i < 8; ++i) {
      children[i] = Update(cube.Child(i), ChildOf(current, i),
                           ChildOf(baked, i), changed_here, present_here);
    }
    if (current != nullptr && current->is_branch() &&
        children == current->children()) {
      return current;
    }
    if (baked->is_open()) {
      return Replace(baked, AllOpen(children, cube, extent_)
                                ? baked
                                : Join(std::move(children)));
    }
    return children == baked->children() ? baked : Join(std::move(children));
  }

  RetiredBoxes& retired() { return retired_; }
  size_t chunks() const { return chunks_; }
  bool interrupted() const { return interrupted_; }

 private:
  Rasterizer RasterizerFor(const Obstacle& obstacle) const {
    return {grid_, radius_ + obstacle.threshold};
  }

  static NodePtr Join(Children children) {
    return AllBlocked(children) ? nullptr : MakeBranchNode(std::move(children));
  }

  // Notes that `node` takes the place of the whole of `baked`.
  NodePtr Replace(const NodePtr& baked, NodePtr node) {
    retired_.Assign(baked->boxes, node != baked);
    return node;
  }

  NodePtr UpdateChunk(const Cube& cube, const NodePtr& current,
                      const NodePtr& baked, ObstacleSpan obstacles) const {
    const ChunkVoxels fixed = baked->is_open()
                                  ? ChunkVoxels::Outside(cube, extent_)
                                  : baked->chunk()->blocked;
    ChunkVoxels blocked = fixed;
    for (const Obstacle* obstacle : obstacles) {
      RasterizerFor(*obstacle).Draw(obstacle->baked, cube, blocked);
    }
    if (blocked == fixed) return baked;
    if (blocked.full()) return nullptr;
    if (current != nullptr && !current->is_open() &&
        current->chunk()->blocked == blocked) {
      return current;
    }
    return MakeChunkNode(std::make_shared<const Chunk>(blocked));
  }

  const Grid& grid_;
  double radius_;
  VoxelBox extent_;
  RetiredBoxes retired_;
  Interrupt interrupt_;
  size_t chunks_ = 0;
  bool interrupted_ = false;
};

// Takes one from `allowance` for each chunk that the surface crosses, and
// returns false if that runs out.
bool SurfaceFits(const Grid& grid, const Rasterizer& rasterizer,
                 const Solid& solid, const Cube& cube, const VoxelBox& extent,
                 size_t& allowance) {
  if (!cube.voxels().Overlaps(extent) ||
      rasterizer.Cover(solid, cube) != Coverage::kPartial) {
    return true;
  }
  if (grid.IsChunk(cube)) return allowance-- > 0;
  for (unsigned i = 0; i < 8; ++i) {
    if (!SurfaceFits(grid, rasterizer, solid, cube.Child(i), extent,
                     allowance)) {
      return false;
    }
  }
  return true;
}

Prop PropOf(const Obstacle& obstacle) {
  return {&obstacle.baked, obstacle.threshold, obstacle.is_firm()};
}

std::vector<Prop> PropsOf(ObstacleSpan obstacles) {
  std::vector<Prop> props;
  props.reserve(obstacles.size());
  for (const Obstacle* obstacle : obstacles) props.push_back(PropOf(*obstacle));
  return props;
}

}  // namespace

std::vector<const Obstacle*> ChangedObstacles(const Contents& before,
                                              const Contents& now,
                                              const Ignore& ignore) {
  std::vector<const Obstacle*> changed;
  now.obstacles.ForEachChangeSince(
      before.obstacles, [&](const Obstacle* old, const Obstacle* latest) {
        const bool blocked = old != nullptr && old->InForce(ignore);
        const bool blocks = latest != nullptr && latest->InForce(ignore);
        if (blocked && blocks && BlockAlike(*old, *latest)) return;
        if (blocked) changed.push_back(old);
        if (blocks) changed.push_back(latest);
      });
  return changed;
}

absl::StatusOr<Rebuilt> Rebuild(const Grid& grid, const View& before,
                                ObstacleSpan present, ObstacleSpan changed,
                                Interrupt interrupt) {
  const Layer& layer = before.layer();
  const Octree& tree = before.tree();
  Rebuilder rebuilder(grid, layer.radius(), before.retired(), interrupt);
  NodePtr root = rebuilder.Update(tree.cube(), tree.root(), layer.tree().root(),
                                  changed, present);
  if (rebuilder.interrupted()) {
    return absl::CancelledError("update interrupted");
  }
  return Rebuilt{
      View(layer, Octree(std::move(root), tree.cube(), tree.extent()),
           std::move(rebuilder.retired())),
      rebuilder.chunks()};
}

absl::StatusOr<Surfaces::Ptr> Rebuild(const Map& map, const Surfaces& before,
                                      ObstacleSpan present,
                                      ObstacleSpan changed,
                                      Interrupt interrupt) {
  const Surfaces& baked = *map.surfaces();
  const Octree& tree = before.solids();
  Rebuilder rebuilder(map.grid(), 0, {}, interrupt);
  NodePtr root = rebuilder.Update(tree.cube(), tree.root(),
                                  baked.solids().root(), changed, present);
  if (rebuilder.interrupted()) {
    return absl::CancelledError("update interrupted");
  }
  return before.Update(map.site(), baked,
                       Octree(std::move(root), tree.cube(), tree.extent()),
                       PropsOf(present), PropsOf(changed), interrupt);
}

absl::Status CheckFootprint(const Map& map, const Obstacle& obstacle) {
  if (map.surfaces() == nullptr) return absl::OkStatus();
  return map.surfaces()->CheckSize(map.site(), PropOf(obstacle));
}

absl::Status CheckObstacleSize(const Grid& grid, const Layer& layer,
                               const Obstacle& obstacle) {
  const Solid& solid = obstacle.baked;
  const double radius = layer.radius() + obstacle.threshold;
  const Vec3 chunks_across =
      solid.bounds().Grown(radius).size() / (kChunkSide * grid.voxel_size()) +
      2.0;
  size_t allowance = limits::kChunksPerObstacle;
  if (chunks_across.x * chunks_across.y * chunks_across.z <=
          static_cast<double>(allowance) ||
      SurfaceFits(grid, Rasterizer(grid, radius), solid, grid.root(),
                  layer.tree().extent(), allowance)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the obstacle is too large: its surface crosses more than ",
      limits::kChunksPerObstacle,
      " chunks; make it smaller, or bake the map with larger voxels"));
}

}  // namespace airlane
