// What a game and a server say to each other on a tick stream.
// proto/airlane/v1/ticks.proto says more about each field.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/flight/route.h"
#include "engine/search/path.h"
#include "engine/world/edit.h"
#include "engine/world/revision.h"

namespace airlane {

using AgentId = uint64_t;
using RequestId = uint64_t;

enum class Tracking : uint8_t {
  kNone,
  kNotify,  // Tell when the path is blocked, or a better route opens.
  kRepath,  // Tell, and then send a new one.
};

struct PathAsk {
  RequestId id = 0;
  PathRequest request{};
  std::optional<AgentId> agent{};
  int32_t priority = 0;  // Higher goes first.
  Tracking tracking = Tracking::kNone;
};

struct TrackedPath {
  PathAsk ask;
  std::vector<Vec3> points;
  bool blocked = false;      // And still waiting for its repath.
  bool unreachable = false;  // It has no points, and waits for a route to open.
};

struct AgentPosition {
  AgentId agent = 0;
  Vec3 position{0};
  Vec3 velocity{0};  // From which a repath's curve starts.
};

inline Path SupersededPath(uint64_t revision = 0) {
  return {.status = PathStatus::kSuperseded,
          .message = "a later request for the agent took its place",
          .revision = revision};
}

// Comes once for each tick.
struct TickDone {
  uint64_t number = 0;
  Revision revision{};    // What its requests see.
  absl::Status status{};  // The first thing that was refused, if any.
  bool applied = true;    // False if none of its updates is in the world.
  size_t rebuilt_chunks = 0;
  std::chrono::nanoseconds rebuild_time{0};

  // The updates that were refused each by itself, in order.
  std::vector<RefusedEdit> refused{};

  // Unless it is 0, the obstacles that the tick moves went straight to where
  // the ticks up to this later one put them.
  uint64_t merged_through = 0;
};

// Comes once for each request, and once for each repath.
struct PathAnswer {
  RequestId id = 0;
  std::optional<AgentId> agent{};
  Revision revision{};
  absl::StatusOr<Path> path{};
  bool repath = false;
};

// The agent's path is no longer free, and no longer tracked.
struct PathBlocked {
  RequestId id = 0;
  AgentId agent = 0;
  Revision revision{};
  Blockage blockage{};
};

// The agent's last request now has a route where it had none, or a much shorter
// one.
struct PathOpened {
  RequestId id = 0;
  AgentId agent = 0;
  Revision revision{};
};

// Whether a route may open for a request that got this answer.
inline bool IsHeldByBarrier(const Path& path) {
  return path.failure && (path.failure->cause == Failure::Cause::kObstacle ||
                          path.failure->cause == Failure::Cause::kZone);
}

using TickEvent = std::variant<TickDone, PathAnswer, PathBlocked, PathOpened>;

}  // namespace airlane
