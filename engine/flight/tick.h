// The requests and events of a tick stream, over which a game sends each
// frame's changes and path requests, and gets the results back.
//
//   PathAsk ask{.id = 1, .request = {.start = a, .goal = b}, .agent = 7,
//               .tracking = Tracking::kRepath};
//   // Later, for each TickEvent that arrives:
//   if (const auto* answer = std::get_if<PathAnswer>(&event)) {
//     if (answer->path.ok()) Fly(answer->path->points);
//   }
//
// Each tick gets one TickDone, before the answers to its requests. Each request
// gets exactly one PathAnswer, not counting repaths. Positions are in world
// units. These types are plain values, which any thread may copy and keep.
// proto/airlane/v1/ticks.proto says more about each field.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/agents/agent.h"
#include "engine/flight/route.h"
#include "engine/search/path.h"
#include "engine/world/edit.h"
#include "engine/world/revision.h"

namespace airlane {

using RequestId = uint64_t;

// Whether to keep watching an agent's path after it has been delivered.
enum class Tracking : uint8_t {
  kNone,
  kNotify,  // Report when the path is blocked, or a better route opens.
  kRepath,  // Report likewise, and then send a new path.
};

// A path request on a tick stream. It supersedes its agent's earlier request.
struct PathAsk {
  RequestId id = 0;
  PathRequest request{};
  std::optional<AgentId> agent{};
  int32_t priority = 0;  // Higher goes first.
  Tracking tracking = Tracking::kNone;
};

// A path that is being watched, with the request that produced it.
struct TrackedPath {
  PathAsk ask;
  std::vector<Vec3> points;
  bool blocked = false;      // It is blocked, and awaits its repath.
  bool unreachable = false;  // It has no points, and waits for a route to open.
  std::vector<PathLink> links{};
  std::vector<double> times{};
};

struct AgentPosition {
  AgentId agent = 0;
  Vec3 position{0};
  Vec3 velocity{0};  // The curve of a repath starts with this.
};

inline Path SupersededPath(uint64_t revision = 0) {
  return {.status = PathStatus::kSuperseded,
          .message = "a later request for the agent took its place",
          .revision = revision};
}

// Comes once for each tick.
struct TickDone {
  uint64_t number = 0;
  Revision revision{};    // The revision that the tick's requests see.
  absl::Status status{};  // The first thing that was refused, if any.
  bool applied = true;    // False if none of its updates is in the world.
  size_t rebuilt_chunks = 0;
  std::chrono::nanoseconds rebuild_time{0};

  // The updates that were refused individually, in order.
  std::vector<RefusedEdit> refused{};

  // If not 0, this tick's moves were merged with those of later ticks, up to
  // the one with this number. Its obstacles went straight to their latest
  // poses.
  uint64_t merged_through = 0;

  // For a tick that had work for agents. A WorldLink gives this from
  // PollAgents() instead.
  std::optional<AgentReport> agents{};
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

// Whether a later update may open a route, where this path has found none.
inline bool IsHeldByBarrier(const Path& path) {
  return path.failure && path.failure->cause != Failure::Cause::kBounds &&
         path.failure->cause != Failure::Cause::kAltitude;
}

using TickEvent = std::variant<TickDone, PathAnswer, PathBlocked, PathOpened>;

}  // namespace airlane
