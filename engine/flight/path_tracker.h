// Watches the routes that agents are flying, and reports those that a change to
// the world blocks.
//
//   PathTracker tracker(world.snapshot());
//   tracker.Track(npc, {path.points}, *snapshot_that_gave_the_path);
//   ...
//   for (auto& [agent, blockage] : tracker.Advance(world.snapshot())) {
//     Repath(agent);
//   }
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

// For every tracked route, the part ahead of the agent is free in snapshot(),
// as CheckRoute() defines it. When that stops being true, the route is reported
// once and then forgotten. One thread at a time.
class PathTracker {
 public:
  explicit PathTracker(SnapshotPtr snapshot);

  const SnapshotPtr& snapshot() const { return snapshot_; }

  // Replaces the agent's route. The new one must be free in `free_in`, a
  // snapshot of the same world. If it is blocked in snapshot(), it is not
  // tracked, and the blockage is returned.
  std::optional<Blockage> Track(uint64_t agent, Route route,
                                const Snapshot& free_in);

  // The same for a route that is not known to be free in any snapshot. Its
  // agent is at `position`.
  absl::StatusOr<std::optional<Blockage>> Adopt(uint64_t agent, Route route,
                                                const Vec3& position);

  void Forget(uint64_t agent);

  // Updates the agent's position. The route behind the agent is not watched. If
  // the agent falls back onto that part, it is checked again, and any blockage
  // is returned.
  std::optional<Blockage> Report(uint64_t agent, const Vec3& position);

  // Moves on to a later snapshot, and returns the routes that it blocks, in
  // order of agent. Only what has changed is tested.
  std::vector<std::pair<uint64_t, Blockage>> Advance(SnapshotPtr later);

 private:
  struct TrackedRoute {
    Route route;
    double clearance = 0;
    Vec3 position{0};
    // The route is known to be free from here on. Measured as by
    // ProgressAlong().
    double free_from = 0;
  };

  // Checks what lies ahead of the agent against the whole snapshot.
  absl::StatusOr<std::optional<Blockage>> CheckAhead(
      TrackedRoute& tracked) const;

  // As Advance(), for the routes near changed parts and holes, and those with
  // links.
  std::vector<std::pair<uint64_t, Blockage>> CheckAlterations(
      const Snapshot& before);
  void Keep(uint64_t agent, TrackedRoute tracked);

  SnapshotPtr snapshot_;
  absl::flat_hash_map<uint64_t, TrackedRoute> routes_;
  SegmentIndex index_;
};

}  // namespace airlane
