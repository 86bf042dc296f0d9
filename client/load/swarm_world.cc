#include "client/load/swarm_world.h"

#include <algorithm>

#include "engine/base/overloaded.h"

namespace airlane {
namespace {

// In voxels.
constexpr double kFlightPerTick = 1;
constexpr double kChaseDistance = 4;

constexpr double kTicksToTopSpeed = 8;
constexpr size_t kRevisionsKept = 4096;

bool IsChaser(AgentId id) { return id % 4 == 3; }

}  // namespace

SwarmWorld::SwarmWorld(WorldLink& link, const SwarmScene& scene,
                       PathVerifier& verifier, LoadReport& report,
                       const Options& options)
    : link_(link),
      scene_(scene),
      verifier_(verifier),
      report_(report),
      tick_seconds_(options.tick_seconds),
      ticks_between_paths_(options.ticks_between_paths),
      random_(options.seed) {
  // The verifier assumes that a tick moves all of its obstacles or none.
  link_.set_all_or_nothing(true);
  // Spread the agents' requests evenly over time. The random offset keeps
  // worlds that have few agents from all asking in the same tick.
  const double offset = std::uniform_real_distribution<double>()(random_);
  const double speed = kFlightPerTick * scene.voxel_size / tick_seconds_;
  const AgentOptions agent{
      .radius = scene.query.radius,
      .max_speed = speed,
      .max_acceleration = speed / (kTicksToTopSpeed * tick_seconds_)};
  for (size_t i = 0; i < options.agents; ++i) {
    const double turn =
        (static_cast<double>(i) + offset) / static_cast<double>(options.agents);
    const Vec3& start = scene.RandomDestination(random_);
    agents_.push_back({start, start, turn * ticks_between_paths_});
    link_.AddAgent(i, start, agent);
    Dispatch(i);
  }
}

void SwarmWorld::Play(uint64_t tick, Seconds due) {
  MoveObstacles(tick);
  for (AgentId id = 0; id < agents_.size(); ++id) {
    if (agents_[id].next_ask < static_cast<double>(tick + 1)) Ask(id, due);
  }
  link_.StepAgents(tick_seconds_);
  const uint64_t flush = link_.Flush();
  if (!scene_.orbiters.empty()) tick_of_flush_[flush] = tick;
}

void SwarmWorld::MoveObstacles(uint64_t tick) {
  for (const OrbitingObstacle& orbiter : scene_.orbiters) {
    if (tick == 0) {
      link_.Update(AddObstacle{
          orbiter.name, Sphere{orbiter.radius}, {orbiter.At(tick)}});
    } else {
      link_.Update(MoveObstacle{orbiter.name, orbiter.At(tick)});
    }
  }
}

void SwarmWorld::Dispatch(AgentId id) {
  if (!IsChaser(id)) {
    agents_[id].goal = scene_.RandomDestination(random_);
    link_.Order(id, MoveTo{agents_[id].goal}, scene_.query);
    return;
  }
  PathRequest options = scene_.query;
  options.via.clear();
  options.other_goals.clear();
  link_.Order(
      id,
      Follow{.agent = id - 1, .distance = kChaseDistance * scene_.voxel_size},
      options);
}

void SwarmWorld::Ask(AgentId id, Seconds due) {
  Agent& agent = agents_[id];
  agent.next_ask += ticks_between_paths_;
  PathAsk ask{.request = scene_.query, .agent = id};
  ask.request.start = agent.position;
  ask.request.goal = agent.goal;
  if (IsChaser(id)) {
    ask.request.goal = agents_[id - 1].position;
    ask.request.goal_tolerance = std::max(ask.request.goal_tolerance,
                                          kChaseDistance * scene_.voxel_size);
    ask.priority = 1;
  }
  asked_[link_.Ask(std::move(ask))] = due;
  ++report_.sent;
}

void SwarmWorld::Listen(Seconds now) {
  SwarmCounts& counts = report_.swarm.value();
  for (const GameEvent& event : link_.Poll()) {
    std::visit(
        Overloaded{[&](const Connected&) {
                     link_error_ = absl::OkStatus();
                     for (const Seconds due :
                          std::exchange(superseded_offline_, {})) {
                       report_.RecordPath(now, now - due, SupersededPath());
                     }
                   },
                   [&](const Disconnected& lost) {
                     ++counts.disconnects;
                     link_error_ = lost.status;
                   },
                   [&](const TickDone& done) { Handle(done); },
                   [&](const PathAnswer& answer) { Handle(answer, now); },
                   [](const auto& /*tracking*/) {}},
        event);
  }
  for (const AgentReport& report : link_.PollAgents()) Handle(report);
}

void SwarmWorld::Handle(const TickDone& done) {
  const auto tick = tick_of_flush_.extract(done.number);
  if (tick.empty()) return;
  (done.applied ? report_.moves : report_.failed_moves) +=
      scene_.orbiters.size();
  if (done.applied) {
    // The revision may include later ticks that the server merged with this
    // one.
    const auto later = tick_of_flush_.find(done.merged_through);
    history_.emplace_back(done.revision.number, later == tick_of_flush_.end()
                                                    ? tick.mapped()
                                                    : later->second);
  }
  if (history_.size() > kRevisionsKept) history_.pop_front();
}

void SwarmWorld::Handle(const PathAnswer& answer, Seconds now) {
  if (const auto due = asked_.extract(answer.id)) {
    if (!answer.path.ok()) {
      report_.RecordFailure(
          now, now - due.mapped(),
          link_error_.ok() ? answer.path.status() : link_error_, 1);
    } else if (link_error_.ok()) {
      report_.RecordPath(now, now - due.mapped(), *answer.path);
    } else {
      superseded_offline_.push_back(due.mapped());
    }
  }
  if (answer.path.ok() && !answer.path->points.empty()) Verify(*answer.path);
}

void SwarmWorld::Handle(const AgentReport& report) {
  SwarmCounts& counts = report_.swarm.value();
  counts.blocked += report.blocked_paths;
  counts.repaths += report.searches;
  for (const AgentPose& pose : report.poses) {
    agents_.at(pose.agent).position = pose.position;
  }
  for (const AgentEvent& event : report.events) {
    const bool has_arrived = event.kind == AgentEvent::Kind::kArrived;
    if (IsChaser(event.agent) ||
        (!has_arrived && event.kind != AgentEvent::Kind::kFailed)) {
      continue;
    }
    counts.arrivals += has_arrived ? 1 : 0;
    Dispatch(event.agent);
  }
}

void SwarmWorld::Verify(const Path& path) {
  const auto after = std::ranges::partition_point(
      history_,
      [&](const auto& entry) { return entry.first <= path.revision; });
  if (after != history_.begin()) {
    verifier_.Submit(path.points, std::prev(after)->second);
  } else if (scene_.orbiters.empty()) {
    verifier_.Submit(path.points, 0);
  }
}

void SwarmWorld::GiveUp(Seconds now) {
  for (const Seconds due : std::exchange(superseded_offline_, {})) {
    report_.RecordFailure(now, now - due, link_error_, 1);
  }
  for (const auto& [id, due] : std::exchange(asked_, {})) {
    report_.RecordFailure(now, now - due,
                          link_error_.ok()
                              ? absl::DeadlineExceededError("no answer came")
                              : link_error_,
                          1);
  }
}

}  // namespace airlane
