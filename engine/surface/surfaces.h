// Bakes and rebuilds all that walkers need. Each tile goes through these steps:
//
//  1. SpanField (span_field.h) rasterizes shapes into floor cells.
//  2. cell_filters.h drops the cells that are steep or near an edge.
//  3. MergeCells() (slabs.h) merges the rest into slabs.
//  4. Tile (tile.h) links neighbouring slabs by gates.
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

// The level that surfaces lie on, passed in this form because Map is in a
// higher folder. Any thread may call `draw`, which adds the level's shapes to a
// field.
struct Site {
  const Grid& grid;
  Axes axes;
  std::function<void(SpanField&)> draw;
};

// The surfaces of a map or a world: an octree of solid voxels, with no radius
// added, and the ground of each walker. Immutable except for a cache, and
// thread-safe.
class Surfaces {
 public:
  using Ptr = std::shared_ptr<const Surfaces>;

  // `walkers` must come from ArrangeWalkers(). The result is the same on any
  // number of threads, each of which may poll `interrupt`. Fails with
  // RESOURCE_EXHAUSTED or CANCELLED.
  static absl::StatusOr<Ptr> Bake(const Site& site, Octree solids,
                                  std::vector<Walker> walkers, int threads,
                                  size_t most_bytes, Interrupt interrupt);

  // Returns the surfaces of `baked` with exactly the props in `present` added.
  // `solids` must already hold those props' voxels, and they must differ from
  // this object's props only by those in `changed`. A dirty column is worked
  // out afresh, so the result does not depend on the order of earlier edits.
  //
  // With no `baked`, the level itself has changed within the props' bounds.
  //
  // It skips the first `done` dirty tiles. It then sets `done` to kFinished or,
  // if it is interrupted, to the tile at which to resume.
  static constexpr size_t kFinished = ~size_t{0};
  Ptr Update(const Site& site, const Surfaces* baked, Octree solids,
             PropsIn present, std::span<const Prop> changed, size_t& done,
             Interrupt interrupt) const;

  // Refuses a prop that covers more than limits::kTilesPerObstacle tiles.
  absl::Status CheckSize(const Site& site, const Prop& prop) const;

  const Octree& solids() const { return solids_; }
  const std::vector<Walker>& walkers() const { return walkers_; }
  const Ground& ground(size_t walker) const { return grounds_[walker]; }

  // In a map's surfaces, this caches the holds on the level. In a world's, it
  // caches those on obstacles.
  HoldCache& holds() const { return holds_; }

  // Does not count that cache.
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
