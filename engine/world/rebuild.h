// Rebuilds the dirty parts of a view, and of surfaces.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/graph/view.h"
#include "engine/world/obstacle.h"

namespace airlane {

inline Prop PropOf(const Obstacle& obstacle) {
  return {&obstacle.baked, obstacle.threshold, obstacle.is_firm()};
}

// The old and the new versions of the obstacles that block differently in
// `now`, for a request that ignores those in `ignore`.
std::vector<Prop> ChangedObstacles(const Contents& before, const Contents& now,
                                   const Ignore& ignore);

// How far a rebuild has come.
struct RebuildProgress {
  bool is_finished = false;
  size_t chunks = 0;  // That were dirty.

  uint64_t next_key = 0;  // The voxels before it in Morton order are done.
  size_t tiles = 0;       // Of ground, that are done.
};

// Returns the view that holds exactly the props in `present`. They must differ
// from those in `before` only by those in `changed`, each of which came or
// went.
//
// A dirty subtree is worked out afresh from the baked tree and the props that
// touch it, so the result does not depend on how the world got here.
//
// If it is interrupted, it returns a view that is fit only to go on from: pass
// that as `before`, with the same props and the `progress` that it left.
ViewPtr Rebuild(const Map& map, const ViewPtr& before, PropsIn present,
                std::span<const Prop> changed, RebuildProgress& progress,
                Interrupt interrupt);

// The same for the surfaces of a map that has them.
Surfaces::Ptr Rebuild(const Map& map, const Surfaces::Ptr& before,
                      PropsIn present, std::span<const Prop> changed,
                      RebuildProgress& progress, Interrupt interrupt);

// Refuses a prop whose surface crosses more chunks of `layer` than
// limits::kChunksPerObstacle. It calls `pause` now and then.
absl::Status CheckObstacleSize(
    const Grid& grid, const Layer& layer, const Prop& prop,
    absl::FunctionRef<void()> pause = [] {});

// Refuses one that is over too much of the map's ground, if it has any.
absl::Status CheckFootprint(const Map& map, const Prop& prop);

}  // namespace airlane
