// What a caller asks of the pathfinder, and what it gets back. Positions and
// lengths are in world units.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/geometry/vec.h"
#include "engine/world/ignore.h"

namespace airlane {

struct PathRequest {
  Vec3 start{0};
  Vec3 goal{0};

  // The search uses the smallest layer that covers this radius. Absent means
  // the map's smallest.
  std::optional<double> radius{};

  // How far a blocked start or goal may be moved to free space. It is never
  // moved through a wall.
  double snap_distance = 0;

  // The path ends once it is this near the goal, which may then be blocked.
  // It is a plain distance, so it reaches through walls.
  double goal_tolerance = 0;

  // The most boxes that the search may expand. Zero sets no limit.
  uint32_t max_expansions = 0;

  // Asks for a path towards the goal where there is none all the way.
  bool allow_partial = false;

  Ignore ignore{};

  // The most volumes of the map that the path may be in, those of its ends
  // among them. Zero sets no limit.
  uint32_t max_volumes = 0;
};

enum class PathStatus : uint8_t {
  kComplete,
  kPartial,          // Flyable, but stops short of the goal.
  kUnreachable,      // No route exists in the baked space.
  kBudgetExhausted,  // One may exist.
  kStartBlocked,
  kGoalBlocked,
  kOutOfBounds,
  kSuperseded,  // On a tick stream, by a later request for the same agent.
  kInvalid,     // The request itself is wrong.
};
inline constexpr size_t kPathStatusCount =
    static_cast<size_t>(PathStatus::kInvalid) + 1;

// The spelling in JSON and in metrics, such as "budget_exhausted".
absl::string_view ToString(PathStatus status);

struct Path {
  PathStatus status = PathStatus::kInvalid;

  // Two or more for a complete or partial path, and none otherwise.
  std::vector<Vec3> points{};
  double length = 0;

  bool start_snapped = false;
  bool goal_snapped = false;

  // Says why, for people, whenever the status is not kComplete.
  std::string message{};

  uint32_t expansions = 0;
  uint64_t revision = 0;
  std::chrono::nanoseconds search_time{0};
};

}  // namespace airlane
