#include "engine/octree/assemble.h"

#include <algorithm>
#include <utility>

#include "engine/base/invariant.h"
#include "engine/base/parallel_for.h"

namespace airlane {
namespace {

absl::string_view BytesOf(const ChunkVoxels& voxels) {
  return {reinterpret_cast<const char*>(voxels.leaves.data()),
          sizeof(voxels.leaves)};
}

class Assembler {
 public:
  explicit Assembler(const VoxelBox& extent) : extent_(extent) {}

  NodePtr Build(const Cube& cube, std::span<const Patch> patches) {
    if (!cube.voxels().Overlaps(extent_)) return nullptr;
    if (patches.empty()) return MakeOpenNode(Number(1));
    if (patches.front().cube.level == cube.level) {
      return BuildPatch(patches.front());
    }

    const BoxId first = next_id_;
    Children children;
    for (unsigned i = 0; i < 8; ++i) {
      const Cube child = cube.Child(i);
      const uint64_t end_key = child.end_key();
      const auto end = std::ranges::partition_point(
          patches,
          [&](const Patch& patch) { return patch.cube.first_key() < end_key; });
      children[i] = Build(child, {patches.begin(), end});
      patches = {end, patches.end()};
    }
    if (AllBlocked(children)) return nullptr;
    if (AllOpen(children, cube, extent_)) {
      next_id_ = first;
      return MakeOpenNode(Number(1));
    }
    return MakeBranchNode(std::move(children), {first, next_id_});
  }

 private:
  NodePtr BuildPatch(const Patch& patch) {
    if (patch.chunk == nullptr) return nullptr;
    const ChunkVoxels outside = ChunkVoxels::Outside(patch.cube, extent_);
    ChunkVoxels blocked = outside;
    blocked |= patch.chunk->blocked;
    if (blocked.full()) return nullptr;
    if (blocked == outside) return MakeOpenNode(Number(1));
    ChunkPtr chunk = blocked == patch.chunk->blocked ? patch.chunk
                                                     : clipped_.Intern(blocked);
    const BoxRange ids = Number(chunk->boxes.size());
    return MakeChunkNode(std::move(chunk), ids);
  }

  // Assigns the next ids to that many boxes.
  BoxRange Number(size_t boxes) {
    const BoxId first = next_id_;
    next_id_ += static_cast<BoxId>(boxes);
    return {first, next_id_};
  }

  VoxelBox extent_;
  ChunkPool clipped_;
  BoxId next_id_ = 0;
};

}  // namespace

ChunkPtr ChunkPool::Intern(const ChunkVoxels& blocked) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = chunks_.find(BytesOf(blocked));
        found != chunks_.end()) {
      return found->second;
    }
  }
  // Merging the voxels into boxes is slow, so it runs without the lock.
  const auto chunk = std::make_shared<const Chunk>(blocked);
  const std::lock_guard lock(mutex_);
  return chunks_.try_emplace(BytesOf(chunk->blocked), chunk).first->second;
}

Octree AssembleOctree(std::span<const Patch> patches, const Cube& root,
                      const VoxelBox& extent) {
  AIRLANE_ASSERT(std::ranges::is_sorted(
      patches, {}, [](const Patch& patch) { return patch.cube.first_key(); }));
  return {Assembler(extent).Build(root, patches), root, extent};
}

Octree KeepBoxes(const Octree& tree, int threads,
                 absl::FunctionRef<bool(const Box&)> keep) {
  std::vector<std::pair<const Node*, Cube>> leaves;
  tree.ForEachNode([&](const Node* node, const Cube& cube) {
    if (node == nullptr || !node->is_branch()) leaves.emplace_back(node, cube);
  });
  ChunkPool pool;
  std::vector<std::optional<Patch>> patched(leaves.size());
  ParallelFor(leaves.size(), threads, [&](size_t i) {
    const Node* node = leaves[i].first;
    const Cube& cube = leaves[i].second;
    if (node == nullptr) {
      patched[i] = {cube, nullptr};
    } else if (node->is_open()) {
      const Box box{cube.voxels().Clipped(tree.extent()), node->boxes.begin};
      if (!keep(box)) patched[i] = {cube, nullptr};
    } else {
      ChunkVoxels blocked = node->chunk()->blocked;
      for (size_t box = 0; box < node->chunk()->boxes.size(); ++box) {
        if (keep(tree.BoxOf(*node, cube, box))) continue;
        ForEachVoxel(node->chunk()->boxes[box].voxels(), 1,
                     [&](const Voxel& cell) { blocked.Set(cell); });
      }
      patched[i] = {cube, pool.Intern(blocked)};
    }
  });
  std::vector<Patch> patches;
  for (std::optional<Patch>& patch : patched) {
    if (patch) patches.push_back(*std::move(patch));
  }
  return AssembleOctree(patches, tree.cube(), tree.extent());
}

}  // namespace airlane
