// Rebuilds the parts of a view, or of the walkers' surfaces, that changed
// obstacles touch. Anything that blocks space is passed as a Prop.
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

// How far a rebuild has come, so that an interrupted one can be resumed.
struct RebuildProgress {
  bool is_finished = false;
  size_t chunks = 0;  // How many dirty chunks were visited.

  uint64_t next_key = 0;  // The voxels before this Morton key are done.
  size_t tiles = 0;       // How many dirty tiles of ground are done.
};

// Returns the view that holds exactly the props in `present`. They must differ
// from those in `before` only by those in `changed`, each of which was added or
// removed. A move is a removal and an addition.
//
// A dirty subtree is worked out afresh from the baked tree and the props that
// touch it, so the result does not depend on the order of earlier edits.
//
// If it is interrupted, the returned view must not be searched. To resume, pass
// it as `before`, with the same props and the same `progress`.
//
// If the level has been altered since `before` was made, `earlier` is the map
// as it was then.
ViewPtr Rebuild(const Map& map, const ViewPtr& before, PropsIn present,
                std::span<const Prop> changed, RebuildProgress& progress,
                Interrupt interrupt, const Map* earlier = nullptr);

// The same for the surfaces of a map that has them. The two maps may differ
// only within `remodelled`.
Surfaces::Ptr Rebuild(const Map& map, const Surfaces::Ptr& before,
                      PropsIn present, std::span<const Prop> changed,
                      RebuildProgress& progress, Interrupt interrupt,
                      const Map* earlier = nullptr,
                      std::span<const Prop> remodelled = {});

// Refuses a prop whose surface crosses more chunks of `layer` than
// limits::kChunksPerObstacle. It calls `pause` now and then.
absl::Status CheckObstacleSize(
    const Grid& grid, const Layer& layer, const Prop& prop,
    absl::FunctionRef<void()> pause = [] {});

// Refuses a prop that covers too many tiles of ground, if the map has walkers.
absl::Status CheckFootprint(const Map& map, const Prop& prop);

}  // namespace airlane
