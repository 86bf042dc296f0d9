#include "engine/flight/path_tracker.h"

#include <algorithm>

#include "absl/container/btree_map.h"
#include "engine/flight/route_check.h"

namespace airlane {
namespace {

// Only an obstacle that came or changed can block what was free.
void ForEachArrival(const Snapshot& before, const Snapshot& after,
                    absl::FunctionRef<void(const Obstacle&)> visit) {
  after.obstacles().ForEachChangeSince(
      before.obstacles(), [&](const Obstacle* /*old*/, const Obstacle* now) {
        if (now != nullptr && now->enabled) visit(*now);
      });
}

}  // namespace

PathTracker::PathTracker(SnapshotPtr snapshot)
    : snapshot_(std::move(snapshot)),
      index_(kChunkSide * snapshot_->map().grid().voxel_size()) {}

std::optional<Blockage> PathTracker::Track(uint64_t agent, Route route,
                                           const Snapshot& free_in) {
  const double clearance = ClearanceOf(snapshot_->map(), route);
  std::optional<Blockage> blockage;
  ForEachArrival(free_in, *snapshot_, [&](const Obstacle& obstacle) {
    FindBlockage(obstacle, route, 0, clearance, blockage);
  });
  if (blockage) {
    Forget(agent);
  } else {
    index_.Put(agent, route.points, clearance);
    flights_[agent] = {std::move(route), clearance};
  }
  return blockage;
}

void PathTracker::Forget(uint64_t agent) {
  flights_.erase(agent);
  index_.Erase(agent);
}

void PathTracker::Report(uint64_t agent, const Vec3& position) {
  const auto found = flights_.find(agent);
  if (found == flights_.end()) return;
  Flight& flight = found->second;
  flight.segment = TrimBehind(flight.route.points, flight.segment, position);
}

std::vector<std::pair<uint64_t, Blockage>> PathTracker::Advance(
    SnapshotPtr later) {
  const SnapshotPtr before = std::exchange(snapshot_, std::move(later));
  if (flights_.empty()) return {};

  absl::btree_map<uint64_t, std::optional<Blockage>> verdicts;
  std::vector<uint64_t> near;
  ForEachArrival(*before, *snapshot_, [&](const Obstacle& obstacle) {
    near.clear();
    index_.ForEachNear(obstacle.solid.bounds(),
                       [&](uint64_t agent) { near.push_back(agent); });
    std::sort(near.begin(), near.end());
    near.erase(std::unique(near.begin(), near.end()), near.end());
    for (const uint64_t agent : near) {
      const Flight& flight = flights_.at(agent);
      FindBlockage(obstacle, flight.route, flight.segment, flight.clearance,
                   verdicts[agent]);
    }
  });

  std::vector<std::pair<uint64_t, Blockage>> blocked;
  for (auto& [agent, blockage] : verdicts) {
    if (!blockage) continue;
    blocked.emplace_back(agent, *std::move(blockage));
    Forget(agent);
  }
  return blocked;
}

}  // namespace airlane
