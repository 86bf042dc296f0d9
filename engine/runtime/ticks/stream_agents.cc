#include "engine/runtime/ticks/stream_agents.h"

#include "engine/runtime/worlds/shared_crowd.h"

namespace airlane {

StreamAgents::StreamAgents(LiveWorld& world, Observer& observer,
                           uint32_t max_expansions)
    : world_(world),
      observer_(observer),
      crowd_(std::make_shared<SharedCrowd>(
          max_expansions, [this](const Path& path) {
            observer_.RecordPath(path);
            world_.traffic().RecordSearch(path.search_time);
          })) {
  world.traffic().AddCrowd(crowd_);
}

StreamAgents::~StreamAgents() { Count({}); }

void StreamAgents::Run(const AgentWork& work, const Snapshot& snapshot,
                       Interrupt interrupt, TickDone& done) {
  AgentReport& report = done.agents.emplace();
  for (uint32_t i = 0; i < work.commands.size(); ++i) {
    const AgentCommand& command = work.commands[i];
    const AgentId agent = AgentOf(command);
    const absl::Status status =
        work.unreadable.contains(i)
            ? work.unreadable.at(i)
            : crowd_->Apply(snapshot, command, work.delay);
    if (!status.ok()) {
      report.events.push_back({agent, AgentEvent::Kind::kRefused, i,
                               PathStatus::kInvalid,
                               std::string(status.message())});
    }
  }
  if (work.step_seconds == 0) return;

  const Instant began = Instant::clock::now();
  absl::StatusOr<AgentReport> step =
      crowd_->Step(snapshot, work.step_seconds, work.delay, interrupt);
  if (!step.ok()) return done.status.Update(step.status());
  observer_.RecordAgentStep(Instant::clock::now() - began);
  step->events.insert(step->events.begin(), report.events.begin(),
                      report.events.end());
  report = *std::move(step);

  Counts counts{};
  for (const AgentPose& pose : report.poses) {
    ++counts[static_cast<size_t>(pose.state)];
  }
  Count(counts);
  for (uint32_t i = 0; i < report.blocked_paths; ++i) {
    observer_.RecordBlockedPath();
  }
  world_.KeepTilesNear(this, report.poses);
}

void StreamAgents::Count(const Counts& counts) {
  for (size_t state = 0; state < counts.size(); ++state) {
    if (const int change = counts[state] - counts_[state]; change != 0) {
      observer_.CountAgents(static_cast<AgentState>(state), change);
    }
  }
  counts_ = counts;
}

}  // namespace airlane
