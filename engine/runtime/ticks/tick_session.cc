#include "engine/runtime/ticks/tick_session.h"

#include <atomic>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/flight/progress.h"
#include "engine/geometry/checks.h"
#include "engine/search/planning/request_plan.h"

namespace airlane {
namespace {

Route RouteOf(const PathAsk& ask, std::vector<Vec3> points,
              std::vector<PathLink> links, std::vector<double> times) {
  return {std::move(points),           ask.request.radius, ask.request.ignore,
          ask.request.forbidden_zones, std::move(links),   std::move(times)};
}

absl::Status CheckPositions(const std::vector<AgentPosition>& positions) {
  for (const AgentPosition& each : positions) {
    absl::Status status = CheckPoint("its position", each.position);
    status.Update(CheckPoint("its velocity", each.velocity));
    if (!status.ok()) {
      return InContext(absl::StrCat("agent ", each.agent), status);
    }
  }
  return absl::OkStatus();
}

}  // namespace

struct TickSession::Wait {
  absl::Status status;
  std::atomic<bool> over = false;
};

TickSession::TickSession(LiveWorldPtr world, WorkerPool& pool,
                         Executor& executor, Observer& observer,
                         const std::function<void()>& wake)
    : world_(std::move(world)),
      observer_(observer),
      max_expansions_(pool.max_expansions()),
      wake_(std::make_shared<const LiveWorld::Callback>(wake)),
      searches_(world_->epoch(), pool, executor, observer, wake),
      openings_(world_->epoch(), pool, executor, observer, wake),
      tracker_(world_->snapshot()) {
  world_->Watch(wake_);
  observer_.CountStreams(1);
}

TickSession::~TickSession() {
  observer_.CountStreams(-1);
  for (const auto& [agent, flyer] : tracked_agents_) {
    if (flyer.tracked) observer_.CountTrackedPaths(-1);
  }
}

std::chrono::nanoseconds TickSession::Take(Tick tick, Interrupt interrupt) {
  const Instant arrived = Instant::clock::now();
  world_->RenewLease();
  TickDone done{.status = tick.refusal, .applied = tick.updates.edits.empty()};
  absl::Status refusal = tick.refusal;
  if (refusal.ok()) {
    const bool all_or_nothing = tick.updates.all_or_nothing;
    done = ApplyUpdates(std::move(tick.updates), *world_, interrupt);
    // Trouble with the store stops updates, but not searches.
    if (all_or_nothing && !absl::IsUnavailable(done.status)) {
      refusal = done.status;
    }
    const absl::Status positions = CheckPositions(tick.positions);
    done.status.Update(positions);
    if (all_or_nothing) refusal.Update(positions);
  }
  done.number = tick.number;
  done.merged_through = tick.merged_through;
  const std::chrono::nanoseconds rebuild_time = done.rebuild_time;

  const auto wait = std::make_shared<Wait>();
  if (refusal.ok() && tick.min_revision != Revision()) {
    world_->WhenReached(tick.min_revision,
                        [wait, wake = wake_](absl::Status status) {
                          wait->status = std::move(status);
                          wait->over = true;
                          (*wake)();
                        });
  } else {
    wait->over = true;
  }
  held_ = {std::move(tick), std::move(done), std::move(refusal), arrived, wait};
  Resume(interrupt);
  return rebuild_time;
}

std::vector<TickEvent> TickSession::Advance(bool may_repath) {
  Resume(NeverInterrupt);
  CatchUp(world_->snapshot());
  DeliverOutcomes();
  if (may_repath) {
    TellOfOpenings();
    Repath();
  }
  return std::exchange(events_, {});
}

void TickSession::Resume(Interrupt interrupt) {
  if (!held_ || !held_->wait->over) return;
  Held held = *std::exchange(held_, std::nullopt);
  Tick& tick = held.tick;
  TickDone& done = held.done;
  absl::Status& refusal = held.refusal;
  refusal.Update(held.wait->status);
  done.status.Update(refusal);

  // Searches that have finished count as answered before this tick. Releases
  // and positions come next, so that no agent is told of an obstacle that it
  // has passed.
  DeliverOutcomes();
  for (const RequestId id : tick.cancel) searches_.Cancel(id);
  for (const AgentId agent : tick.release) searches_.Release(agent);
  DeliverOutcomes();
  for (const AgentId agent : tick.release) {
    Untrack(agent);
    tracked_agents_.erase(agent);
    owed_repaths_.Erase(agent);
    openings_.Forget(agent);
  }
  for (const AgentPosition& each : tick.positions) Report(each);

  const SnapshotPtr snapshot = world_->snapshot();
  done.revision = Stamp(*snapshot);
  if (tick.agents) {
    if (agents_ == nullptr) {
      agents_ =
          std::make_unique<StreamAgents>(*world_, observer_, max_expansions_);
    }
    if (!tick.refusal.ok()) tick.agents->step_seconds = 0;
    agents_->Run(*tick.agents, *snapshot, interrupt, done);
  }
  events_.emplace_back(std::move(done));
  CatchUp(snapshot);
  for (TrackedPath& path : tick.track) {
    if (absl::Status status = Restore(path); !status.ok()) {
      Refuse(path.ask, std::move(status));
    }
  }
  if (!tick.track.empty()) {
    for (const AgentPosition& each : tick.positions) Report(each);
  }
  for (auto& [ask, why] : tick.unreadable) Refuse(ask, std::move(why));
  std::vector<TickSearches::Request> requests;
  for (PathAsk& ask : tick.asks) {
    if (!refusal.ok()) {
      Refuse(ask, absl::AbortedError(absl::StrCat("its tick was refused: ",
                                                  refusal.message())));
    } else if (auto plan = RequestPlan::Parse(snapshot->map(), ask.request,
                                              max_expansions_);
               !plan.ok()) {
      // A wrong request is answered here, so that it supersedes nothing.
      const Path path = InvalidPath(plan.status(), snapshot->revision());
      observer_.RecordPath(path);
      events_.emplace_back(
          PathAnswer{ask.id, ask.agent, Stamp(*snapshot), path});
    } else if (absl::Status status = Admit(ask); !status.ok()) {
      Refuse(ask, std::move(status));
    } else {
      requests.push_back(
          {std::move(ask), std::move(plan), snapshot, false, held.arrived});
    }
  }
  searches_.Start(std::move(requests));
  const auto time = Instant::clock::now() - held.arrived;
  observer_.RecordTick(time);
  world_->traffic().RecordTick(time);
}

absl::Status TickSession::Admit(const PathAsk& ask) {
  if (ask.request.trace) {
    return absl::InvalidArgumentError(
        "a trace is too large for a tick stream; ask PathService for it");
  }
  if (ask.tracking != Tracking::kNone) {
    if (!ask.agent) {
      return absl::InvalidArgumentError("tracking needs an agent");
    }
    if (ask.request.locomotion != Locomotion::kFly) {
      return absl::InvalidArgumentError("only a flight can be tracked");
    }
    if (tracked_agents_.size() >= limits::kTrackedPerStream &&
        !tracked_agents_.contains(*ask.agent)) {
      return absl::ResourceExhaustedError(
          absl::StrCat("a stream tracks at most ", limits::kTrackedPerStream,
                       " agents; release those that are gone"));
    }
    tracked_agents_[*ask.agent].reported = false;
  }
  return absl::OkStatus();
}

void TickSession::Report(const AgentPosition& report) {
  const auto flyer = tracked_agents_.find(report.agent);
  if (flyer == tracked_agents_.end() || !CheckPositions({report}).ok()) return;
  flyer->second.position = report.position;
  flyer->second.velocity = report.velocity;
  flyer->second.reported = true;
  board_->Move(report.agent, report.position);
  openings_.Report(report);
  if (auto blockage = tracker_.Report(report.agent, report.position)) {
    ReportBlockage(report.agent, *std::move(blockage));
  }
}

absl::Status TickSession::Restore(TrackedPath& path) {
  const PathAsk& ask = path.ask;
  if (ask.tracking == Tracking::kNone || !ask.agent) {
    return absl::InvalidArgumentError(
        "a tracked path needs an agent and a kind of tracking");
  }
  if (path.blocked && ask.tracking != Tracking::kRepath) {
    return absl::InvalidArgumentError("a blocked path needs TRACKING_REPATH");
  }
  AIRLANE_RETURN_IF_ERROR(
      RequestPlan::Parse(tracker_.snapshot()->map(), ask.request).status());
  AIRLANE_RETURN_IF_ERROR(Admit(ask));
  if (path.unreachable) {
    openings_.WatchSealed(ask, {.cause = Failure::Cause::kObstacle}, nullptr);
    return absl::OkStatus();
  }
  Untrack(*ask.agent);
  owed_repaths_.Erase(*ask.agent);
  openings_.Forget(*ask.agent);
  if (path.blocked) {
    Locate(ask, path.points, path.times);
    owed_repaths_.Push(ask);
    return absl::OkStatus();
  }
  AIRLANE_ASSIGN_OR_RETURN(
      std::optional<Blockage> blockage,
      tracker_.Adopt(*ask.agent,
                     RouteOf(ask, path.points, path.links, path.times),
                     ask.request.start));
  if (path.links.empty() && path.times.empty()) {
    openings_.WatchPath(ask, path.points, nullptr);
  }
  Watch(ask, path.points, path.times, std::move(blockage));
  return absl::OkStatus();
}

void TickSession::Refuse(const PathAsk& ask, absl::Status why) {
  events_.emplace_back(PathAnswer{ask.id, ask.agent,
                                  Stamp(*tracker_.snapshot()), std::move(why)});
}

void TickSession::DeliverOutcomes() {
  for (TickSearches::Outcome& outcome : searches_.Collect()) {
    const auto& [ask, plan, snapshot, repath, arrived] = outcome.request;
    if (repath && absl::IsResourceExhausted(outcome.path.status())) {
      owed_repaths_.Push(ask);  // A more urgent request has pushed it out.
      continue;
    }
    const bool was_searched = outcome.path.ok();
    const bool has_path = was_searched && !outcome.path->points.empty();
    if (was_searched && outcome.path->status != PathStatus::kSuperseded) {
      world_->traffic().RecordSearch(Instant::clock::now() - arrived);
      AwaitOpening(ask, *outcome.path, snapshot);
    }
    std::vector<Vec3> points;
    std::vector<PathLink> links;
    std::vector<double> times;
    if (has_path && ask.tracking != Tracking::kNone) {
      points = outcome.path->points;
      links = outcome.path->links;
      times = outcome.path->times;
    }
    events_.emplace_back(PathAnswer{ask.id, ask.agent, Stamp(*snapshot),
                                    std::move(outcome.path), repath});
    if (!ask.agent) continue;
    if (was_searched) owed_repaths_.Erase(*ask.agent);
    if (has_path) Untrack(*ask.agent);
    if (points.empty()) continue;
    Watch(ask, points, times,
          tracker_.Track(*ask.agent, RouteOf(ask, points, links, times),
                         *snapshot));
  }
}

void TickSession::CatchUp(SnapshotPtr snapshot) {
  for (auto& [agent, blockage] : tracker_.Advance(std::move(snapshot))) {
    ReportBlockage(agent, std::move(blockage));
  }
}

TickSession::TrackedAgent& TickSession::Locate(
    const PathAsk& ask, const std::vector<Vec3>& points,
    const std::vector<double>& times) {
  TrackedAgent& flyer = tracked_agents_.at(ask.agent.value_or(0));
  if (!flyer.reported) {
    flyer.position = ask.request.start;
    flyer.velocity = ask.request.curve.value_or(CurveRequest()).velocity;
  }
  flyer.points =
      ask.request.via.empty() && times.empty() ? std::vector<Vec3>() : points;
  flyer.times = times;
  return flyer;
}

void TickSession::Watch(const PathAsk& ask, const std::vector<Vec3>& points,
                        const std::vector<double>& times,
                        std::optional<Blockage> blockage) {
  TrackedAgent& flyer = Locate(ask, points, times);
  if (blockage) {
    Block(ask, *std::move(blockage));
    return;
  }
  flyer.tracked = ask;
  board_->Post({ask.agent.value_or(0), flyer.position,
                ask.request.radius.value_or(0),
                std::make_shared<const std::vector<Vec3>>(points)});
  observer_.CountTrackedPaths(1);
}

void TickSession::ReportBlockage(AgentId agent, Blockage blockage) {
  const PathAsk ask = tracked_agents_.at(agent).tracked.value_or(PathAsk());
  Untrack(agent);
  Block(ask, std::move(blockage));
}

void TickSession::Untrack(AgentId agent) {
  const auto flyer = tracked_agents_.find(agent);
  if (flyer == tracked_agents_.end() || !flyer->second.tracked) return;
  flyer->second.tracked.reset();
  tracker_.Forget(agent);
  board_->Erase(agent);
  observer_.CountTrackedPaths(-1);
}

void TickSession::Block(const PathAsk& ask, Blockage blockage) {
  observer_.RecordBlockedPath();
  openings_.ForgetPath(ask.agent.value_or(0), ask.id);
  events_.emplace_back(PathBlocked{ask.id, ask.agent.value_or(0),
                                   Stamp(*tracker_.snapshot()),
                                   std::move(blockage)});
  if (ask.tracking == Tracking::kRepath) owed_repaths_.Push(ask);
}

void TickSession::AwaitOpening(const PathAsk& ask, const Path& path,
                               const SnapshotPtr& searched) {
  if (!ask.agent) return;
  const auto flyer = tracked_agents_.find(*ask.agent);
  if (ask.tracking == Tracking::kNone || flyer == tracked_agents_.end()) {
    openings_.Forget(*ask.agent);
    return;
  }
  if (IsHeldByBarrier(path)) {
    openings_.WatchSealed(ask, path.failure.value_or(Failure()), searched);
  } else if (path.status == PathStatus::kComplete && path.links.empty() &&
             path.times.empty()) {
    openings_.WatchPath(ask, path.points, searched);
  } else {
    openings_.Forget(*ask.agent);
  }
  if (const TrackedAgent& its = flyer->second; its.reported) {
    openings_.Report({*ask.agent, its.position, its.velocity});
  }
}

void TickSession::TellOfOpenings() {
  for (PathAsk& ask : openings_.Advance(tracker_.snapshot())) {
    const AgentId agent = ask.agent.value_or(0);
    if (searches_.IsBusy(agent)) continue;  // A newer answer is on its way.
    events_.emplace_back(
        PathOpened{ask.id, agent, Stamp(*tracker_.snapshot())});
    if (ask.tracking != Tracking::kRepath) continue;
    Untrack(agent);
    Locate(ask, {}, {});
    owed_repaths_.Push(std::move(ask));
  }
}

void TickSession::Repath() {
  while (!owed_repaths_.empty()) {
    PathAsk& ask = owed_repaths_.front();
    const AgentId agent = ask.agent.value_or(0);
    if (!searches_.IsBusy(agent)) {
      const TrackedAgent& flyer = tracked_agents_.at(agent);
      ResumeFrom({agent, flyer.position, flyer.velocity}, flyer.points,
                 ask.request, flyer.times);
      DepartNoSoonerThan(tracker_.snapshot()->contents().clock.seconds,
                         ask.request);
      if (!searches_.StartRepath(ask, tracker_.snapshot())) return;
    }
    owed_repaths_.Erase(agent);
  }
}

}  // namespace airlane
