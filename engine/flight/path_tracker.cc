#include "engine/flight/path_tracker.h"

#include <algorithm>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "engine/base/status_macros.h"
#include "engine/flight/progress.h"
#include "engine/flight/route_check.h"

namespace airlane {
namespace {

// Visits the obstacles, zones and schedules that were added or changed.
// Otherwise, only a change to the level or to a link can block a route that was
// free.
void ForEachNewBlocker(
    const Snapshot& before, const Snapshot& after,
    absl::FunctionRef<void(const Blocker&, const Aabb&)> visit) {
  after.obstacles().ForEachChangeSince(
      before.obstacles(), [&](const Obstacle* /*old*/, const Obstacle* now) {
        if (now != nullptr && now->enabled) visit(now, now->solid.bounds());
      });
  after.contents().zones.ForEachChangeSince(
      before.contents().zones, [&](const Zone* /*old*/, const Zone* now) {
        if (now != nullptr) visit(now, now->solid.bounds());
      });
  after.contents().schedules.ForEachChangeSince(
      before.contents().schedules,
      [&](const ScheduledBody* /*old*/, const ScheduledBody* now) {
        if (now != nullptr) visit(now, now->timetable->bounds());
      });
}

// The rest of the route from `progress` on, and the index in the whole route of
// its first segment.
std::pair<Route, size_t> Ahead(Route route, double progress) {
  std::vector<Vec3>& points = route.points;
  const size_t first =
      std::min(static_cast<size_t>(progress), points.size() - 2);
  points.erase(points.begin(), points.begin() + static_cast<ptrdiff_t>(first));
  points[0] +=
      (points[1] - points[0]) * (progress - static_cast<double>(first));
  if (std::vector<double>& times = route.times; !times.empty()) {
    times[first] = TimeAt(times, progress);
    times.erase(times.begin(), times.begin() + static_cast<ptrdiff_t>(first));
  }
  std::erase_if(route.links,
                [&](const PathLink& link) { return link.index < first; });
  for (PathLink& link : route.links) link.index -= static_cast<uint32_t>(first);
  return {std::move(route), first};
}

// The first of the route's links, from that segment on, that has been changed
// in any way.
std::optional<Blockage> ChangedLink(const Route& route, size_t first,
                                    const Snapshot& before,
                                    const Snapshot& after) {
  for (const PathLink& link : route.links) {
    const AddLink* old = before.alterations().links.Find(link.name);
    const AddLink* now = after.alterations().links.Find(link.name);
    if (link.index >= first && old != now &&
        (old == nullptr || now == nullptr || *old != *now)) {
      return Blockage{link.index, ""};
    }
  }
  return std::nullopt;
}

}  // namespace

PathTracker::PathTracker(SnapshotPtr snapshot)
    : snapshot_(std::move(snapshot)),
      index_(kChunkSide * snapshot_->map().grid().voxel_size()) {}

std::optional<Blockage> PathTracker::Track(uint64_t agent, Route route,
                                           const Snapshot& free_in) {
  Forget(agent);
  const double clearance = ClearanceOf(snapshot_->map(), route);
  std::optional<Blockage> blockage;
  ForEachNewBlocker(free_in, *snapshot_,
                    [&](const Blocker& blocker, const Aabb& /*bounds*/) {
                      FindBlockage(blocker, route, clearance, blockage);
                    });
  if (!snapshot_->IsAlteredLike(free_in)) {
    blockage = CheckRoute(*snapshot_, route).value_or(Blockage());
    if (!blockage) blockage = ChangedLink(route, 0, free_in, *snapshot_);
  }
  const Vec3 start = route.points.front();
  if (!blockage) Keep(agent, {std::move(route), clearance, start});
  return blockage;
}

absl::StatusOr<std::optional<Blockage>> PathTracker::Adopt(
    uint64_t agent, Route route, const Vec3& position) {
  AIRLANE_RETURN_IF_ERROR(CheckPoints(route));
  const double clearance = ClearanceOf(snapshot_->map(), route);
  TrackedRoute tracked{std::move(route), clearance, position};
  AIRLANE_ASSIGN_OR_RETURN(std::optional<Blockage> blockage,
                           CheckAhead(tracked));
  Forget(agent);
  if (!blockage) Keep(agent, std::move(tracked));
  return blockage;
}

absl::StatusOr<std::optional<Blockage>> PathTracker::CheckAhead(
    TrackedRoute& tracked) const {
  tracked.free_from = ProgressAlong(tracked.route.points, tracked.position);
  const auto [ahead, first] = Ahead(tracked.route, tracked.free_from);
  AIRLANE_ASSIGN_OR_RETURN(std::optional<Blockage> blockage,
                           CheckRoute(*snapshot_, ahead));
  if (blockage) blockage->segment += first;
  return blockage;
}

void PathTracker::Keep(uint64_t agent, TrackedRoute tracked) {
  index_.Put(agent, tracked.route.points, tracked.clearance);
  routes_[agent] = std::move(tracked);
}

void PathTracker::Forget(uint64_t agent) {
  routes_.erase(agent);
  index_.Erase(agent);
}

std::optional<Blockage> PathTracker::Report(uint64_t agent,
                                            const Vec3& position) {
  const auto found = routes_.find(agent);
  if (found == routes_.end()) return std::nullopt;
  TrackedRoute& tracked = found->second;
  tracked.position = position;
  if (tracked.free_from == 0 ||
      ProgressAlong(tracked.route.points, position) >= tracked.free_from) {
    return std::nullopt;
  }
  // A route that cannot be checked does not count as free.
  std::optional<Blockage> blockage = CheckAhead(tracked).value_or(Blockage());
  if (blockage) Forget(agent);
  return blockage;
}

std::vector<std::pair<uint64_t, Blockage>> PathTracker::Advance(
    SnapshotPtr later) {
  const SnapshotPtr before = std::exchange(snapshot_, std::move(later));
  if (routes_.empty()) return {};

  std::vector<std::pair<uint64_t, Blockage>> blocked;
  if (!snapshot_->IsAlteredLike(*before)) blocked = CheckAlterations(*before);

  absl::btree_map<uint64_t, std::vector<Blocker>> blockers_of;
  std::vector<uint64_t> near;
  ForEachNewBlocker(
      *before, *snapshot_, [&](const Blocker& blocker, const Aabb& bounds) {
        near.clear();
        index_.ForEachNear(bounds,
                           [&](uint64_t agent) { near.push_back(agent); });
        std::ranges::sort(near);
        near.erase(std::unique(near.begin(), near.end()), near.end());
        for (const uint64_t agent : near) {
          const TrackedRoute& tracked = routes_.at(agent);
          std::optional<Blockage> anywhere;
          FindBlockage(blocker, tracked.route, tracked.clearance, anywhere);
          if (anywhere) blockers_of[agent].push_back(blocker);
        }
      });

  for (const auto& [agent, blockers] : blockers_of) {
    TrackedRoute& tracked = routes_.at(agent);
    tracked.free_from = ProgressAlong(tracked.route.points, tracked.position);
    const auto [ahead, first] = Ahead(tracked.route, tracked.free_from);
    std::optional<Blockage> blockage;
    for (const Blocker& blocker : blockers) {
      FindBlockage(blocker, ahead, tracked.clearance, blockage);
    }
    if (!blockage) continue;
    blockage->segment += first;
    blocked.emplace_back(agent, *std::move(blockage));
    Forget(agent);
  }
  std::ranges::sort(blocked, {}, &std::pair<uint64_t, Blockage>::first);
  return blocked;
}

std::vector<std::pair<uint64_t, Blockage>> PathTracker::CheckAlterations(
    const Snapshot& before) {
  absl::btree_set<uint64_t> near;
  for (const std::vector<Aabb>& places :
       {snapshot_->PlacesAlteredSince(before),
        snapshot_->PlacesOfShipsMovedSince(before)}) {
    for (const Aabb& place : places) {
      index_.ForEachNear(place, [&](uint64_t agent) { near.insert(agent); });
    }
  }
  if (!snapshot_->alterations().links.IsCopyOf(before.alterations().links)) {
    for (const auto& [agent, tracked] : routes_) {
      if (!tracked.route.links.empty()) near.insert(agent);
    }
  }
  std::vector<std::pair<uint64_t, Blockage>> blocked;
  for (const uint64_t agent : near) {
    TrackedRoute& tracked = routes_.at(agent);
    std::optional<Blockage> blockage = CheckAhead(tracked).value_or(Blockage());
    if (!blockage) {
      blockage =
          ChangedLink(tracked.route, static_cast<size_t>(tracked.free_from),
                      before, *snapshot_);
    }
    if (!blockage) continue;
    blocked.emplace_back(agent, *std::move(blockage));
    Forget(agent);
  }
  return blocked;
}

}  // namespace airlane
