#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/surface/ground.h"
#include "engine/surface/holds.h"
#include "engine/surface/span_field.h"

namespace airlane {

// The level that surfaces lie on. Any thread may call `draw`, which adds the
// level's shapes to a field.
struct Site {
  const Grid& grid;
  Axes axes;
  std::function<void(SpanField&)> draw;
};

// What a map or a world offers to feet: an octree of solid voxels, with no
// radius added, and the ground of each walker. Immutable but for a cache, and
// thread-safe.
class Surfaces {
 public:
  using Ptr = std::shared_ptr<const Surfaces>;

  // `walkers` must have been arranged. The result is the same on any number of
  // threads, each of which may poll `interrupt`. Fails with RESOURCE_EXHAUSTED
  // or CANCELLED.
  static absl::StatusOr<Ptr> Bake(const Site& site, Octree solids,
                                  std::vector<Walker> walkers, int threads,
                                  size_t most_bytes, Interrupt interrupt);

  // Those of `baked`, with exactly the props in `present`, whose voxels
  // `solids` holds. They must differ from this one's only by those in
  // `changed`. A dirty column is worked out afresh, so the result does not
  // depend on how the world got here.
  //
  // It skips the first `done` dirty tiles. If it is interrupted, it leaves in
  // `done` where to go on from, and otherwise kFinished.
  static constexpr size_t kFinished = ~size_t{0};
  Ptr Update(const Site& site, const Surfaces& baked, Octree solids,
             PropsIn present, std::span<const Prop> changed, size_t& done,
             Interrupt interrupt) const;

  // Refuses a prop that is over more than limits::kTilesPerObstacle.
  absl::Status CheckSize(const Site& site, const Prop& prop) const;

  const Octree& solids() const { return solids_; }
  const std::vector<Walker>& walkers() const { return walkers_; }
  const Ground& ground(size_t walker) const { return grounds_[walker]; }

  // A map's holds those of the level, and a world's those of its obstacles.
  HoldCache& holds() const { return holds_; }

  // Without that cache.
  size_t MemoryBytes() const;

 private:
  Surfaces(Octree solids, std::vector<Walker> walkers)
      : solids_(std::move(solids)), walkers_(std::move(walkers)) {}

  Octree solids_;
  std::vector<Walker> walkers_;
  std::vector<Ground> grounds_;
  mutable HoldCache holds_;
};

}  // namespace airlane
