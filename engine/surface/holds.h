// Holds are the candidates for footholds: points on the true shapes, about a
// voxel apart. Each free voxel beside a solid one has a hold, at the surface
// point nearest to its centre.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "engine/geometry/bounds_index.h"
#include "engine/geometry/probe.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

struct Hold {
  Vec3 point{0};  // In world space.
  Vec3 normal{0};
  Voxel voxel{0};          // The free voxel that it belongs to.
  bool two_sided = false;  // Whether there is free space just behind it too.

  // Whether it faces up at all, and is on a face rather than an edge. At an
  // edge, such as the top of a thin wall, the normal only points at the free
  // voxel, and says nothing about the slope.
  bool upward = false;
};

// Tests a probe against a set of shapes.
using Shapes = absl::FunctionRef<void(Probe&)>;

// Finds the holds on `shapes` for the solid voxels of a chunk. They lie at most
// one cell outside the chunk. If `except` is not null, the voxels that are also
// solid in it get no holds.
std::vector<Hold> HoldsIn(const Grid& grid, const Octree& solids,
                          const Octree* except, const Cube& chunk, int up_axis,
                          Shapes shapes);

// A chunk's holds, ready for a search. Immutable.
class ChunkHolds {
 public:
  explicit ChunkHolds(std::vector<Hold> holds);

  std::span<const Hold> all() const { return holds_; }

  // See BoundsIndex::Descend().
  template <typename Seeker, typename Visit>
  void Descend(const Seeker& seeker, bool only_upward, Visit visit) const {
    upward_.Descend(seeker, [&](size_t i) { visit(holds_[i]); });
    if (only_upward) return;
    others_.Descend(seeker, [&](size_t i) { visit(holds_[first_other_ + i]); });
  }

 private:
  std::vector<Hold> holds_;  // The upward ones come first.
  size_t first_other_ = 0;
  BoundsIndex upward_;
  BoundsIndex others_;
};

// Caches the holds of the chunks that queries have visited. It empties itself
// once it has more than limits::kCachedHolds. Thread-safe.
class HoldCache {
 public:
  std::shared_ptr<const ChunkHolds> Get(const Cube& chunk,
                                        absl::FunctionRef<ChunkHolds()> make);

 private:
  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::shared_ptr<const ChunkHolds>> chunks_;
  size_t holds_ = 0;
};

}  // namespace airlane
