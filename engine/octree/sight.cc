#include "engine/octree/sight.h"

#include <bit>

#include "engine/octree/part_sieve.h"

namespace airlane {
namespace {

bool WithinExtent(const Octree& tree, const GridPoint& point,
                  double clearance) {
  return MinComponent(point - GridPoint(tree.extent().lo)) > clearance &&
         MinComponent(GridPoint(tree.extent().hi) - point) > clearance;
}

// Looks for a blocked voxel that is too near a segment. It descends two levels
// at a time, and only into parts that are near the segment and contain
// something blocked.
class Sweep {
 public:
  Sweep(const GridPoint& from, const GridPoint& to, double clearance)
      : sieve_(from, to, clearance),
        from_(from),
        to_(to),
        clearance_(clearance),
        forward_(glm::dot(to - from, GridPoint(1, 4, 16)) >= 0) {}

  // Both ends must be within the extent, which keeps coordinates positive.
  bool Hits(const Octree& tree) {
    const Voxel lo(glm::min(from_, to_) - clearance_);
    const Voxel apart = lo ^ Voxel(glm::max(from_, to_) + clearance_);
    const int differing = apart.x | apart.y | apart.z;
    const Node* node = tree.root().get();
    int level = tree.cube().level;
    while (node != nullptr && node->is_branch() &&
           differing >> (level - 1) == 0) {
      node = node->children()[ChildAt(lo, --level)].get();
    }
    return Hits(node, {lo >> level << level, level});
  }

  // The blocked cube that was hit, if Hits() returned true.
  const Cube& hit() const { return hit_; }

 private:
  static Cube PartOf(const Cube& cube, const Voxel& part) {
    return {cube.origin + (part << (cube.level - 2)), cube.level - 2};
  }

  // Removes and returns the part that is likely to come first along the
  // segment.
  Voxel TakeNext(uint64_t& parts) const {
    const int bit =
        forward_ ? std::countr_zero(parts) : 63 - std::countl_zero(parts);
    parts ^= uint64_t{1} << bit;
    return {bit & 3, bit >> 2 & 3, bit >> 4};
  }

  bool Hits(const Node* node, const Cube& cube) {
    if (node == nullptr) return Touches(cube);
    const uint64_t parts = node->blocked_parts & sieve_.PartsNear(cube);
    if (parts == 0) return false;
    return node->is_branch() ? HitsBranch(node->children(), cube, parts)
                             : HitsChunk(node->chunk()->blocked, cube, parts);
  }

  bool HitsBranch(const Children& children, const Cube& cube, uint64_t parts) {
    while (parts != 0) {
      const Voxel part = TakeNext(parts);
      const Node* node = children[ChildAt(part, 1)].get();
      Cube below = PartOf(cube, part);
      if (node != nullptr && node->is_branch()) {
        node = node->children()[ChildAt(part, 0)].get();
      } else {
        below = {PartOf(cube, part & 2).origin, cube.level - 1};
        parts &= ~(ChunkVoxels::BitOf(part & 2) * ChunkVoxels::kLowOctant);
      }
      if (Hits(node, below)) return true;
    }
    return false;
  }

  bool HitsChunk(const ChunkVoxels& blocked, const Cube& cube, uint64_t parts) {
    while (parts != 0) {
      const Voxel part = TakeNext(parts);
      const Cube leaf = PartOf(cube, part);
      uint64_t cells =
          blocked.leaves[ChunkVoxels::LeafOf(part * ChunkVoxels::kLeafSide)] &
          sieve_.PartsNear(leaf);
      while (cells != 0) {
        if (Touches(PartOf(leaf, TakeNext(cells)))) return true;
      }
    }
    return false;
  }

  // The exact test. The sieve only selects the candidates for it.
  bool Touches(const Cube& cube) {
    hit_ = cube;
    const VoxelBox box = cube.voxels();
    return !ClipSegment(from_, to_ - from_, GridPoint(box.lo) - clearance_,
                        GridPoint(box.hi) + clearance_)
                .empty();
  }

  PartSieve sieve_;
  GridPoint from_;
  GridPoint to_;
  double clearance_;
  // Whether the segment mainly runs toward the parts with higher bits.
  bool forward_;
  Cube hit_{};
};

}  // namespace

std::optional<Box> ClearBoxAt(const Octree& tree, const GridPoint& point) {
  if (!WithinExtent(tree, point, kClearance)) return std::nullopt;
  const std::optional<Box> box = tree.BoxAt(Voxel(point));
  const VoxelBox near{Voxel(point - kClearance), Voxel(point + kClearance) + 1};
  if (!box || box->voxels.Contains(near)) return box;
  bool clear = true;
  ForEachVoxel(near, 1,
               [&](const Voxel& v) { clear = clear && tree.BoxAt(v); });
  return clear ? box : std::nullopt;
}

bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance) {
  return InSight(tree, from, to, clearance, [](const Cube& /*blocker*/) {});
}

bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance,
             absl::FunctionRef<void(const Cube&)> on_blocker) {
  if (!WithinExtent(tree, from, clearance) ||
      !WithinExtent(tree, to, clearance)) {
    return false;
  }
  Sweep sweep(from, to, clearance);
  if (!sweep.Hits(tree)) return true;
  on_blocker(sweep.hit());
  return false;
}

bool InSight(const Octree& tree, const GridPoint& from, const GridPoint& to,
             double clearance, RecentBlockers& blockers) {
  return !blockers.Stop(from, to) &&
         InSight(tree, from, to, clearance,
                 [&](const Cube& blocker) { blockers.Add(blocker); });
}

}  // namespace airlane
