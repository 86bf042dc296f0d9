// Recast and Detour, set up as their own sample does it, as a peer for walks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/bake/level.h"
#include "engine/search/path.h"
#include "engine/surface/walker.h"

class dtNavMesh;       // NOLINT(readability-identifier-naming)
class dtNavMeshQuery;  // NOLINT(readability-identifier-naming)

namespace airlane {

// Each length is a whole number of voxels, so that Recast need not round it.
inline constexpr Walker kPeerWalker{.radius = 0.5, .height = 2, .step = 0.75};
inline constexpr double kPeerVoxel = 0.25;

class RecastPeer {
 public:
  // One tile, from the level's triangles, with y up.
  RecastPeer(const Level& level, const Walker& walker, double voxel_size);

  int polygons() const { return polygons_; }

  // Walks between points that are uniform over Detour's own mesh. They may snap
  // by the walker's width, since the two meshes end in different places.
  std::vector<PathRequest> RandomWalks(size_t count, uint32_t seed) const;

  // The corners of a path. Nothing unless it reaches the goal.
  std::optional<std::vector<Vec3>> Find(const Vec3& start,
                                        const Vec3& goal) const;

 private:
  Walker walker_;
  int polygons_ = 0;
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
};

}  // namespace airlane
