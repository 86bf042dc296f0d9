// Answers one NearestFootholds query.
#pragma once

#include <memory>

#include "engine/spatial/surface_queries.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Finds footholds by descending two octrees: the map's for those on the level,
// and the rebuilt part of the world's for those on obstacles. The arguments
// must outlive it. One thread at a time.
class FootholdSearch {
 public:
  // `query` must be valid, and `surfaces` must be the snapshot's without the
  // obstacles that it ignores.
  FootholdSearch(const Snapshot& snapshot, const Surfaces& surfaces,
                 const NearestFootholds& query, Interrupt interrupt);

  // If it is interrupted, some footholds may be missing.
  NearestFootholds::Answer Run() &&;

  // Every hold of the level and the obstacles, whatever the query's point, and
  // whether or not an obstacle covers it.
  void ForEachHold(absl::FunctionRef<void(const Hold&)> visit) const;

  // The seeker interface of BoundsIndex::Descend(), in squared distances.
  double Bound(const Aabb& box) const {
    return LengthSquared(glm::clamp(query_.point, box.lo, box.hi) -
                         query_.point);
  }
  double score() const { return score_; }

 private:
  enum class Owner { kLevel, kObstacles };

  // `node` is the cube's node in the owner's tree, and `baked` in the map's.
  void Descend(Owner owner, const Node* node, const Node* baked,
               const Cube& cube);
  std::shared_ptr<const ChunkHolds> HoldsOf(Owner owner,
                                            const Cube& chunk) const;
  bool Qualifies(Owner owner, const Hold& hold) const;

  // Inserts the hold among the query's `count` nearest so far.
  void Keep(const Hold& hold, double distance_squared);

  // Moves a foothold to the exact nearest point of any shape. Returns false
  // instead if no foot can go there.
  bool SnapToNearestPoint(Foothold& foothold) const;

  // Moves a foothold along its own surface, towards the query's point.
  void SlideNearer(Foothold& foothold) const;

  GapProbe ProbeAt(const Vec3& point, double reach) const;
  double VoxelSizeAt(const Vec3& point) const;
  void ExamineObstacles(Probe& probe) const;

  const Surfaces& SurfacesOf(Owner owner) const {
    return owner == Owner::kLevel ? *map_.surfaces() : surfaces_;
  }

  const Snapshot& snapshot_;
  const Map& map_;
  const Surfaces& surfaces_;
  const NearestFootholds& query_;
  Interrupt interrupt_;
  int up_;
  double least_upness_;
  double score_;
  NearestFootholds::Answer answer_;  // Its distances are squared until the end.
};

}  // namespace airlane
