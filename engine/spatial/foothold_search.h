#pragma once

#include <memory>
#include <vector>

#include "engine/spatial/surface_queries.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Finds footholds by descending two octrees: the map's for those on the level,
// and the rebuilt part of the world's for those on obstacles. The arguments
// must outlive it. One thread at a time.
class FootholdSearch {
 public:
  // `surfaces` are the snapshot's, less what the valid query ignores.
  FootholdSearch(const Snapshot& snapshot, const Surfaces& surfaces,
                 const NearestFootholds& query, Interrupt interrupt);

  // Some may be missing once it is interrupted.
  NearestFootholds::Answer Run() &&;

  // Every hold of the level and the obstacles, whatever the query's point, and
  // whether or not an obstacle covers it.
  void ForEachHold(absl::FunctionRef<void(const Hold&)> visit) const;

  // As a seeker: see BoundsIndex::Descend(). Both are squared distances.
  double Bound(const Aabb& box) const {
    return LengthSquared(glm::clamp(query_.point, box.lo, box.hi) -
                         query_.point);
  }
  double score() const { return score_; }

 private:
  enum class Owner { kLevel, kObstacles };

  // `node` is of the owner's tree, and `baked` of the map's.
  void Descend(Owner owner, const Node* node, const Node* baked,
               const Cube& cube);
  std::shared_ptr<const ChunkHolds> HoldsOf(Owner owner,
                                            const Cube& chunk) const;
  bool Suits(Owner owner, const Hold& hold) const;
  void Offer(const Hold& hold, double distance_squared);
  // These bring the nearest hold nearer. The first takes the very nearest point
  // of any shape, unless no foot can go there. The second keeps to its surface.
  bool TakeExact(Foothold& foothold) const;
  void Slide(Foothold& foothold) const;

  GapProbe ProbeAt(const Vec3& point, double reach) const;
  double CellAt(const Vec3& point) const;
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
