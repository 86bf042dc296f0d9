// Rebuilds the dirty parts of a view, and of surfaces.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/graph/view.h"
#include "engine/octree/grid.h"
#include "engine/world/obstacle.h"

namespace airlane {

using ObstacleSpan = std::span<const Obstacle* const>;

struct Rebuilt {
  View view;
  size_t chunks = 0;  // How many were dirty.
};

// The old and the new versions of the obstacles that block differently in
// `now`, for a request that ignores those in `ignore`.
std::vector<const Obstacle*> ChangedObstacles(const Contents& before,
                                              const Contents& now,
                                              const Ignore& ignore);

// Returns the view that holds exactly the obstacles in `present`. They must
// differ from those in `before` only by those in `changed`, each of which came
// or went.
//
// A dirty subtree is worked out afresh from the baked tree and the obstacles
// that touch it, so the result does not depend on how the world got here.
absl::StatusOr<Rebuilt> Rebuild(const Grid& grid, const View& before,
                                ObstacleSpan present, ObstacleSpan changed,
                                Interrupt interrupt);

// The same for the surfaces of a map that has them.
absl::StatusOr<Surfaces::Ptr> Rebuild(const Map& map, const Surfaces& before,
                                      ObstacleSpan present,
                                      ObstacleSpan changed,
                                      Interrupt interrupt);

// Refuses an obstacle whose surface crosses more chunks of `layer` than
// limits::kChunksPerObstacle.
absl::Status CheckObstacleSize(const Grid& grid, const Layer& layer,
                               const Obstacle& obstacle);

// Refuses one that is over too much of the map's ground, if it has any.
absl::Status CheckFootprint(const Map& map, const Obstacle& obstacle);

}  // namespace airlane
