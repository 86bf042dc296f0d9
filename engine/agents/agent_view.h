// What a crowd shows of its agents to the viewer and to debug drawing. These
// are plain values, in world units.
#pragma once

#include <array>

#include "engine/agents/agent.h"
#include "engine/world/obstacle.h"

namespace airlane {

// The agents of one or more crowds, within the limits of one inspection.
struct AgentList {
  struct Entry {
    uint32_t stream = 0;  // Tells apart the crowds of one world.
    AgentPose pose{};
    double radius = 0;
    double height = 0;  // Zero for a flyer.
    bool is_aircraft = false;
    size_t path_size = 0;
  };

  std::vector<Entry> entries;

  // The rest of each entry's path in turn, from the agent to the path's end.
  std::vector<Vec3> paths;

  // By state. They include the agents for which the list had no room.
  std::array<uint32_t, kAgentStateCount> totals{};

  // The world's clock as a crowd last saw it set, plus its steps since then.
  std::optional<WorldClock> clock;
};

// Why an agent is not flying its path at full speed.
struct Holdup {
  enum class Cause : uint8_t {
    kNone,
    kSearch,    // It has no path until its turn to search comes.
    kAgent,     // Another agent blocks it, or pushes it aside.
    kOverlap,   // It is parting from agents that it overlaps.
    kDodge,     // A moving obstacle, body or part would hit it.
    kSchedule,  // It waits for a scheduled body or an aircraft to pass.
    kLink,
    kTile,
    kBlocked,  // It is stuck against the level, an obstacle or a body.
  };

  Cause cause = Cause::kNone;

  // What holds it up, if that is known.
  std::string name{};
  std::optional<AgentId> agent{};
};

struct AgentDetail {
  AgentPose pose{};
  AgentOptions options{};  // With the radius and the limits filled in.
  OrderAgent order{};
  std::vector<Vec3> path{};

  // The agents that it took into account on its last step.
  std::vector<AgentId> neighbours{};
  Holdup holdup{};
  std::optional<AgentEvent> failure{};  // While its state is kFailed.
};

}  // namespace airlane
