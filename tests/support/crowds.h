// Runs crowds as a game would, and judges them from their positions alone.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "engine/agents/crowd.h"
#include "engine/world/world.h"
#include "gtest/gtest.h"

namespace airlane {

// The agents' ids are their indices.
class CrowdRun {
 public:
  static constexpr double kTick = 1.0 / 30;

  // The game applies each step `delay` ticks late. It moves the agents itself,
  // by their velocities, and reports where they are.
  explicit CrowdRun(World& world, uint32_t delay = 0)
      : world_(world), delay_(delay) {}

  // The options must give the radius and both limits.
  AgentId Add(const Vec3& position, const AgentOptions& options,
              const AgentOrder& order = Stop(),
              const PathRequest& path_options = {});
  absl::Status Try(const AgentCommand& command) {
    return crowd_.Apply(*world_.snapshot(), command, delay_);
  }
  void Apply(const AgentCommand& command) {
    EXPECT_EQ(Try(command), absl::OkStatus());
  }

  void Tick();

  // Ticks until `done` holds or the time is up, and returns the seconds since
  // the run began.
  double RunUntil(const std::function<bool()>& done, double most_seconds);
  double RunUntilAllArrive(double most_seconds) {
    return RunUntil([this] { return CountIn(AgentState::kArrived) == size(); },
                    most_seconds);
  }
  void RunFor(double duration) {
    RunUntil([] { return false; }, seconds() + duration);
  }

  AgentDetail Describe(AgentId agent) const {
    return crowd_.Describe(*world_.snapshot(), agent).value();
  }

  size_t size() const { return tracks_.size(); }
  double seconds() const { return static_cast<double>(ticks_) * kTick; }
  const std::vector<Vec3>& track(AgentId agent) const { return tracks_[agent]; }
  const Vec3& position(AgentId agent) const { return tracks_[agent].back(); }
  const AgentPose& pose(AgentId agent) const { return poses_[agent]; }
  size_t CountIn(AgentState state) const;
  const std::vector<AgentEvent>& events() const { return events_; }
  std::vector<AgentEvent::Kind> EventsOf(AgentId agent) const;

  // Whether, from that tick on, the flyers kept their limits and no two came to
  // overlap, even between ticks.
  testing::AssertionResult KeptLimitsAndApart(size_t first_tick = 0) const;

 private:
  World& world_;
  const uint32_t delay_;
  Crowd crowd_;
  size_t ticks_ = 0;
  std::vector<AgentOptions> options_;
  std::vector<std::vector<Vec3>> tracks_;
  std::deque<std::vector<AgentPose>> pending_;
  std::vector<AgentPose> poses_;
  std::vector<AgentEvent> events_;
};

}  // namespace airlane
