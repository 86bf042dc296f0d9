#include "engine/runtime/ticks/opening_watch.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/flight/progress.h"

namespace airlane {
namespace {

// A route is much shorter if it is at most this share of what is left.
constexpr double kMuchShorter = 0.8;

// A route is detoured if the bare map has one of less than this share.
constexpr double kDetoured = 0.95;

constexpr std::chrono::milliseconds kSweepInterval(100);
constexpr int kTimePerProbeTime = 5;
constexpr size_t kProbesAtOnce = 32;

// More places than this are merged, since each is tested against each agent.
constexpr size_t kMostPlaces = 16;

// The old bounds of the obstacles, zones and schedules that have changed or
// gone.
std::vector<Aabb> VacatedPlaces(const Snapshot& before, const Snapshot& after) {
  std::vector<Aabb> places;
  const auto add = [&](const Aabb& bounds) {
    if (places.size() < kMostPlaces) {
      places.push_back(bounds);
    } else {
      places.back().Include(bounds);
    }
  };
  after.obstacles().ForEachChangeSince(
      before.obstacles(), [&](const Obstacle* old, const Obstacle* /*now*/) {
        if (old != nullptr && old->enabled) add(old->bounds());
      });
  after.contents().zones.ForEachChangeSince(
      before.contents().zones, [&](const Zone* old, const Zone* /*now*/) {
        if (old != nullptr) add(old->bounds());
      });
  after.contents().schedules.ForEachChangeSince(
      before.contents().schedules,
      [&](const ScheduledBody* old, const ScheduledBody* /*now*/) {
        if (old != nullptr) add(old->bounds());
      });
  return places;
}

// The least length of a route by way of `place`.
double LengthVia(const Aabb& place, const PathRequest& request) {
  const auto away = [&](const Vec3& point) {
    return glm::distance(point, glm::clamp(point, place.lo, place.hi));
  };
  double nearest_goal = away(request.goal);
  for (const Vec3& goal : request.other_goals) {
    nearest_goal = std::min(nearest_goal, away(goal));
  }
  return away(request.start) + nearest_goal - request.goal_tolerance;
}

// The length of a path that an agent at `position` has still to fly. Infinite
// if there is no path.
double LengthLeft(const std::vector<Vec3>& points, const Vec3& position) {
  if (points.empty()) return kInfinity;
  const size_t next =
      std::min(static_cast<size_t>(ProgressAlong(points, position)) + 1,
               points.size() - 1);
  return glm::distance(position, points[next]) +
         LengthOf(std::span(points).subspan(next));
}

}  // namespace

OpeningWatch::OpeningWatch(uint64_t world, WorkerPool& pool, Executor& executor,
                           Observer& observer,
                           const std::function<void()>& wake)
    : executor_(executor),
      wake_(wake),
      probes_(world, pool, executor, observer, wake,
              Planner::Cause::kNotNeeded) {}

void OpeningWatch::WatchSealed(const PathAsk& ask, const Failure& failure,
                               const SnapshotPtr& searched) {
  const bool is_by_tile = failure.cause == Failure::Cause::kTile;
  Watch({.ask = ask,
         .points = {},
         .is_detoured = true,
         .is_dormant = is_by_tile || failure.cause == Failure::Cause::kLevel,
         .tile = is_by_tile ? failure.name : ""},
        searched);
}

void OpeningWatch::WatchPath(const PathAsk& ask,
                             const std::vector<Vec3>& points,
                             const SnapshotPtr& searched) {
  const double straight = glm::distance(points.front(), points.back());
  if (straight < kMuchShorter * LengthOf(points) ||
      !ask.request.other_goals.empty()) {
    Watch({ask, points}, searched);
  } else if (ask.request.links) {
    Watch({.ask = ask, .points = points, .is_dormant = true}, searched);
  } else {
    Forget(ask.agent.value_or(0));
  }
}

void OpeningWatch::Watch(Watched watched, const SnapshotPtr& searched) {
  const AgentId agent = watched.ask.agent.value_or(0);
  Forget(agent);
  if (watched_.empty()) swept_ = searched;
  watched.ask.request.earlier_path.clear();
  Watched& kept = watched_[agent] = std::move(watched);
  // The answer is older than the last sweep, so no sweep would see what changed
  // in between.
  if (searched == nullptr || swept_ == nullptr ||
      (searched->revision() < swept_->revision() &&
       !(kept.is_dormant && searched->IsAlteredLike(*swept_)))) {
    Enqueue(kept);
  }
}

void OpeningWatch::Enqueue(Watched& watched) {
  if (std::exchange(watched.is_queued, true)) return;
  QueueOf(watched).agents.push_back(watched.ask.agent.value_or(0));
}

void OpeningWatch::Forget(AgentId agent) {
  if (watched_.erase(agent) > 0) probes_.Release(agent);
}

void OpeningWatch::ForgetPath(AgentId agent, RequestId id) {
  const auto found = watched_.find(agent);
  if (found != watched_.end() && found->second.ask.id == id &&
      !found->second.points.empty()) {
    Forget(agent);
  }
}

void OpeningWatch::Report(const AgentPosition& report) {
  const auto found = watched_.find(report.agent);
  if (found == watched_.end()) return;
  ResumeFrom(report, found->second.points, found->second.ask.request);
}

std::vector<PathAsk> OpeningWatch::Advance(const SnapshotPtr& latest) {
  std::vector<PathAsk> opened;
  for (const TickSearches::Outcome& probe : probes_.Collect()) {
    const auto found = watched_.find(probe.request.ask.agent.value_or(0));
    if (found == watched_.end() ||
        found->second.ask.id != probe.request.ask.id) {
      continue;
    }
    Watched& watched = found->second;
    if (Judge(probe, watched)) {
      opened.push_back(std::move(watched.ask));
      watched_.erase(found);
    } else if (!watched.is_detoured) {
      watched.is_dormant = true;
    }
  }

  if (watched_.empty()) {
    swept_ = bare_ = nullptr;  // So that no old revision is kept alive.
    for (Queue& queue : queues_) queue.agents.clear();
    return opened;
  }
  if (swept_ == nullptr) swept_ = latest;
  if (swept_ != latest && IsDue(next_sweep_)) Sweep(latest);
  if (probes_.idle()) {
    for (Queue& queue : queues_) StartProbes(queue, latest);
  }
  return opened;
}

bool OpeningWatch::Judge(const TickSearches::Outcome& probe, Watched& watched) {
  if (!probe.path.ok()) return false;
  const Path& path = *probe.path;
  QueueOf(watched).rests_until += kTimePerProbeTime * path.search_time;
  if (watched.points.empty() && path.failure) {
    // It has got past its tile, if only to the next.
    return path.failure->cause == Failure::Cause::kTile
               ? path.failure->name != watched.tile && !path.points.empty()
               : !watched.tile.empty();
  }
  if (path.status != PathStatus::kComplete) return false;

  // Both are measured from where the agent was when the probe began.
  const double share =
      path.cost / LengthLeft(watched.points, probe.request.ask.request.start);
  if (probe.request.snapshot != bare_) return share < kMuchShorter;
  watched.is_detoured = share < kDetoured;
  if (watched.is_detoured) Enqueue(watched);
  return false;
}

void OpeningWatch::Sweep(const SnapshotPtr& latest) {
  const SnapshotPtr before = std::exchange(swept_, latest);
  const std::vector<Aabb> vacated = VacatedPlaces(*before, *latest);
  const std::vector<Aabb> altered = latest->PlacesAlteredSince(*before);
  const std::vector<Aabb> ships = latest->PlacesOfShipsMovedSince(*before);
  const bool has_new_links =
      !latest->alterations().links.IsCopyOf(before->alterations().links);
  if (vacated.empty() && altered.empty() && ships.empty() && !has_new_links) {
    return;
  }

  // An obstacle blocks this far beyond its bounds.
  const Map& map = latest->map();
  const double reach =
      map.layers().back().radius() + 2 * map.grid().coarsest_voxel_size();
  for (auto& [agent, watched] : watched_) {
    if (watched.is_dormant && latest->IsAlteredLike(*before)) continue;
    const PathRequest& request = watched.ask.request;
    const double to_beat =
        kMuchShorter * LengthLeft(watched.points, request.start);
    const auto could_help = [&](const Aabb& place) {
      return LengthVia(place.Grown(reach), request) < to_beat;
    };
    if ((has_new_links && request.links) ||
        std::ranges::any_of(altered, could_help) ||
        std::ranges::any_of(ships, could_help)) {
      watched.is_detoured = true;
      watched.is_dormant = false;
      Enqueue(watched);
    } else if (!watched.is_dormant &&
               std::ranges::any_of(vacated, could_help)) {
      Enqueue(watched);
    }
  }
  next_sweep_ = Instant::clock::now() + kSweepInterval;
}

void OpeningWatch::StartProbes(Queue& queue, const SnapshotPtr& latest) {
  if (queue.agents.empty() || !IsDue(queue.rests_until)) return;
  if (bare_ == nullptr || !bare_->IsAlteredLike(*latest)) {
    bare_ = std::make_shared<const Snapshot>(latest->Bare(), 0);
  }
  queue.rests_until = Instant::clock::now();
  for (size_t started = 0; started < kProbesAtOnce && !queue.agents.empty();
       queue.agents.pop_front()) {
    const auto found = watched_.find(queue.agents.front());
    if (found == watched_.end() || !found->second.is_queued) continue;
    Watched& watched = found->second;
    PathAsk probe = watched.ask;
    probe.priority = std::numeric_limits<int32_t>::min();
    probe.request.allow_partial = false;
    DepartNoSoonerThan(latest->contents().clock.seconds, probe.request);
    if (!probes_.StartRepath(probe, watched.is_detoured ? latest : bare_)) {
      return;
    }
    watched.is_queued = false;
    ++started;
  }
}

bool OpeningWatch::IsDue(Instant time) {
  const Instant now = Instant::clock::now();
  if (time <= now) return true;
  if (alarm_ <= now || time < alarm_) {
    alarm_ = time;
    executor_.PostAt(time, wake_);
  }
  return false;
}

}  // namespace airlane
