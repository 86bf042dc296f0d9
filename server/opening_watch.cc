#include "server/opening_watch.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/flight/progress.h"

namespace airlane {
namespace {

// A route is much shorter if it is at most this share of what is left.
constexpr double kMuchShorter = 0.8;

constexpr std::chrono::milliseconds kLeastSweepInterval(100);
constexpr int kRestPerProbeTime = 10;

// More places than this are merged, since each is tested against each agent.
constexpr size_t kMostPlaces = 16;

// Where an obstacle or a zone was that has since changed or gone.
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

// What a route from `position` must cost less than, to be worth telling of.
double CostToBeat(const std::vector<Vec3>& points, const Vec3& position) {
  if (points.empty()) return kInfinity;
  const size_t next =
      std::min(static_cast<size_t>(ProgressAlong(points, position)) + 1,
               points.size() - 1);
  return kMuchShorter * (glm::distance(position, points[next]) +
                         LengthOf(std::span(points).subspan(next)));
}

}  // namespace

OpeningWatch::OpeningWatch(uint64_t world, WorkerPool& pool, Executor& executor,
                           Metrics& metrics, const std::function<void()>& wake)
    : executor_(executor),
      wake_(wake),
      probes_(world, pool, executor, metrics, wake) {}

void OpeningWatch::WatchSealed(const PathAsk& ask,
                               const SnapshotPtr& searched) {
  Watch({.ask = ask, .points = {}, .is_detoured = true}, searched);
}

void OpeningWatch::WatchPath(const PathAsk& ask,
                             const std::vector<Vec3>& points,
                             const SnapshotPtr& searched) {
  const double straight = glm::distance(points.front(), points.back());
  if (straight < kMuchShorter * LengthOf(points) ||
      !ask.request.other_goals.empty()) {
    Watch({ask, points}, searched);
  } else {
    Forget(ask.agent.value_or(0));
  }
}

void OpeningWatch::Watch(Watched watched, const SnapshotPtr& searched) {
  const AgentId agent = watched.ask.agent.value_or(0);
  Forget(agent);
  if (swept_ == nullptr && searched != nullptr) swept_ = searched;
  watched.is_stale =
      searched == nullptr || searched->revision() < swept_->revision();
  has_stale_ = has_stale_ || watched.is_stale;
  watched.ask.request.earlier_path.clear();
  watched_[agent] = std::move(watched);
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
  for (const AgentSearches::Outcome& probe : probes_.Collect()) {
    const AgentId agent = probe.request.ask.agent.value_or(0);
    const auto found = watched_.find(agent);
    if (found == watched_.end() || !probe.path.ok() ||
        found->second.ask.id != probe.request.ask.id) {
      continue;
    }
    next_sweep_ += kRestPerProbeTime * probe.path->search_time;
    Watched& watched = found->second;
    // Both lengths are from where the agent was when the probe began.
    const bool is_better =
        probe.path->status == PathStatus::kComplete &&
        probe.path->cost <
            CostToBeat(watched.points, probe.request.ask.request.start);
    if (probe.request.snapshot != bare_) {
      if (!is_better) continue;
      opened.push_back(std::move(watched.ask));
      watched_.erase(found);
    } else if (is_better) {
      watched.is_detoured = true;
      to_probe_.push_back(agent);
    } else {
      watched_.erase(found);
    }
  }

  if (watched_.empty()) {
    swept_ = nullptr;  // So that no old revision is kept alive.
    to_probe_.clear();
  } else if (probes_.idle() && to_probe_.empty() &&
             (swept_ != latest || has_stale_)) {
    if (Instant::clock::now() >= next_sweep_) {
      Sweep(latest);
    } else if (std::exchange(alarm_, next_sweep_) != next_sweep_) {
      executor_.PostAt(next_sweep_, wake_);
    }
  }
  StartProbes();
  return opened;
}

void OpeningWatch::Sweep(const SnapshotPtr& latest) {
  const Map& map = latest->map();
  if (bare_ == nullptr) bare_.reset(new Snapshot(latest->Bare()));
  std::vector<Aabb> places;
  if (swept_ != nullptr) places = VacatedPlaces(*swept_, *latest);
  swept_ = latest;
  if (places.empty() && !has_stale_) return;

  // An obstacle blocks this far beyond its bounds.
  const double reach =
      map.layers().back().radius() + 2 * map.grid().coarsest_voxel_size();
  for (auto& [agent, watched] : watched_) {
    const PathRequest& request = watched.ask.request;
    const double to_beat = CostToBeat(watched.points, request.start);
    if (std::exchange(watched.is_stale, false) ||
        std::ranges::any_of(places, [&](const Aabb& place) {
          return LengthVia(place.Grown(reach), request) < to_beat;
        })) {
      to_probe_.push_back(agent);
    }
  }
  has_stale_ = false;
  next_sweep_ = Instant::clock::now() + kLeastSweepInterval;
}

void OpeningWatch::StartProbes() {
  for (; !to_probe_.empty(); to_probe_.pop_front()) {
    const auto found = watched_.find(to_probe_.front());
    if (found == watched_.end() || probes_.IsBusy(found->first)) continue;
    PathAsk probe = found->second.ask;
    probe.priority = std::numeric_limits<int32_t>::min();
    probe.request.allow_partial = false;
    if (!probes_.StartRepath(probe,
                             found->second.is_detoured ? swept_ : bare_)) {
      return;
    }
  }
}

}  // namespace airlane
