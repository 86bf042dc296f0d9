// Watches the routes that agents are flying.
//
//   PathTracker tracker(world.snapshot());
//   tracker.Track(npc, {path.points}, *snapshot_that_gave_the_path);
//   ...
//   for (auto& [npc, blockage] : tracker.Advance(world.snapshot()))
//   Repath(npc);
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "engine/flight/route.h"
#include "engine/flight/segment_index.h"
#include "engine/world/snapshot.h"

namespace airlane {

// What lies ahead on each route that it holds is free in its snapshot, as
// CheckRoute() judges it. A route is reported once, when that stops being so,
// and is then forgotten. One thread at a time.
class PathTracker {
 public:
  explicit PathTracker(SnapshotPtr snapshot);

  const SnapshotPtr& snapshot() const { return snapshot_; }

  // Replaces the agent's route by one that is free in `free_in`, a snapshot of
  // the same world. If it is not free in snapshot(), returns why instead.
  std::optional<Blockage> Track(uint64_t agent, Route route,
                                const Snapshot& free_in);

  // The same for a route from anywhere, with its agent at `position`.
  absl::StatusOr<std::optional<Blockage>> Adopt(uint64_t agent, Route route,
                                                const Vec3& position);

  void Forget(uint64_t agent);

  // Says where the agent is. What lies behind that is not watched, unless the
  // agent falls back to it, which may block the route.
  std::optional<Blockage> Report(uint64_t agent, const Vec3& position);

  // Moves on to a later snapshot, and returns the routes that it blocks, in
  // order of agent. The work follows the obstacles and zones that changed.
  std::vector<std::pair<uint64_t, Blockage>> Advance(SnapshotPtr later);

 private:
  struct TrackedRoute {
    Route route;
    double clearance = 0;
    Vec3 position{0};
    double free_from = 0;  // In segments. What is before it may be blocked.
  };

  // Checks what lies ahead of the agent against the whole snapshot.
  absl::StatusOr<std::optional<Blockage>> CheckAhead(
      TrackedRoute& tracked) const;
  void Keep(uint64_t agent, TrackedRoute tracked);

  SnapshotPtr snapshot_;
  absl::flat_hash_map<uint64_t, TrackedRoute> routes_;
  SegmentIndex index_;
};

}  // namespace airlane
