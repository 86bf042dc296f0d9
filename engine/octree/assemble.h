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

// Gives equal chunks one copy. Walls and floors repeat the same few patterns,
// so this saves most of a built-up level's memory. Thread-safe.
class ChunkPool {
 public:
  ChunkPtr Intern(const ChunkVoxels& blocked);

 private:
  std::mutex mutex_;
  // Each key views the voxels of its own value.
  absl::flat_hash_map<absl::string_view, ChunkPtr> chunks_;
};

// Returns the canonical tree, with its boxes numbered. `patches` must be
// disjoint, within `root`, and in Morton order.
Octree AssembleOctree(std::span<const Patch> patches, const Cube& root,
                      const VoxelBox& extent);

// A baked tree with only some of its boxes. Any of the threads may ask `keep`.
Octree KeepBoxes(const Octree& tree, int threads,
                 absl::FunctionRef<bool(const Box&)> keep);

}  // namespace airlane
