// Builds a baked octree from a list of what is blocked.
#pragma once

#include <mutex>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "engine/octree/octree.h"

namespace airlane {

// A cube that is wholly blocked or, if it has a `chunk`, partly so.
struct Patch {
  Cube cube;
  ChunkPtr chunk;
};

// Lets equal chunks share one copy. Walls and floors repeat the same few
// patterns, so this saves most of a built-up level's memory. Thread-safe.
class ChunkPool {
 public:
  ChunkPtr Intern(const ChunkVoxels& blocked);

 private:
  std::mutex mutex_;
  // Each key is a view of the voxels in its own value.
  absl::flat_hash_map<absl::string_view, ChunkPtr> chunks_;
};

// Returns the canonical tree, with its boxes numbered. `patches` must be
// disjoint, within `root`, and in Morton order.
Octree AssembleOctree(std::span<const Patch> patches, const Cube& root,
                      const VoxelBox& extent);

// Returns a copy of a baked tree in which the boxes that `keep` rejects are
// blocked. `keep` is called from several threads.
Octree KeepBoxes(const Octree& tree, int threads,
                 absl::FunctionRef<bool(const Box&)> keep);

}  // namespace airlane
