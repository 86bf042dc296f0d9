// What a caller asks of the pathfinder, and what it gets back. Positions and
// lengths are in world units.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/curve/curve.h"
#include "engine/geometry/vec.h"
#include "engine/search/search_options.h"
#include "engine/surface/walker.h"
#include "engine/world/access.h"

namespace airlane {

enum class Locomotion : uint8_t {
  kFly,
  kWalk,   // Its points are at the feet.
  kMixed,  // Flies and walks, whichever costs less.
};

// What a mixed route weighs.
struct MixedCosts {
  double fly = 1;  // These two multiply lengths, and are at least 1.
  double walk = 1;
  double take_off = 0;  // Is added each time.

  bool operator==(const MixedCosts&) const = default;
};

// As a snap distance, this asks for enough to free an end that is on a surface,
// or a little into it: about two and a half radii. As a number it is next to 0.
inline constexpr double kDefaultSnap = -std::numeric_limits<double>::min();

struct PathRequest {
  Vec3 start{0};
  Vec3 goal{0};

  // The search uses the smallest layer that covers this radius. Absent means
  // the map's smallest.
  std::optional<double> radius{};

  // How far a blocked start or goal may be moved to free space. 0 moves none.
  // An end never goes through a wall that has room on its own side.
  double snap_distance = kDefaultSnap;

  // The path ends once it is this near the goal, and no part of the level hides
  // the goal from there. The goal may then be blocked.
  double goal_tolerance = 0;

  // The most cells that the searches may expand. Zero leaves that to the
  // Pathfinder's own limit.
  uint32_t max_expansions = 0;

  // Asks for a path towards the goal where there is none all the way.
  bool allow_partial = false;

  Ignore ignore{};

  // The most volumes of the map that the path may be in, those of its ends
  // among them. Zero sets no limit.
  uint32_t max_volumes = 0;

  std::vector<ZoneCost> zone_costs{};

  // Zones with any of these tags block the path as obstacles do.
  Tags forbidden_zones{};

  AltitudeBand altitude{};

  // The path goes to whichever of these and `goal` costs least to reach.
  std::vector<Vec3> other_goals{};

  // The path passes through these first, in order. They snap as its ends do.
  std::vector<Vec3> via{};

  // Room to keep beyond the radius, where the route has it.
  double margin = 0;

  // Asks for Path::clearances, as a margin or a curve does.
  bool report_clearances = false;

  std::optional<CurveRequest> curve{};

  SearchOptions search{};
  bool trace = false;

  // docs/surfaces.md lists the fields above that only flight takes.
  Locomotion locomotion = Locomotion::kFly;

  // For a walk, the walker must also cover `radius`. In a mixed route, that is
  // the radius in the air.
  WalkerChoice walker{};
  MixedCosts mixed_costs{};

  // The points of the agent's last path. What is still free of them is kept,
  // and only the rest is searched. docs/swarms.md says when they go unused.
  std::vector<Vec3> earlier_path{};
};

// Flyers that are alike and share a goal. A few are searched for, and the rest
// join their routes.
struct GroupRequest {
  std::vector<Vec3> starts{};

  // Its start is not read. docs/swarms.md lists the fields that it may have.
  PathRequest each{};
};

// What the searches of a request did. It is for looking at, not for flying.
struct Trace {
  // Those expanded, in order, up to limits::kTracedCells.
  std::vector<Aabb> cells{};

  // The waypoints before smoothing.
  std::vector<Vec3> raw_points{};

  bool operator==(const Trace&) const = default;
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

// A part of a mixed route. Its points are the creature's centre while it flies
// and its feet while it walks. Landing and taking off go straight between the
// two.
struct PathLeg {
  enum class Kind : uint8_t { kFly, kLand, kWalk, kTakeOff };

  Kind kind = Kind::kFly;
  uint32_t first = 0;  // Indices of the path's points. Each leg starts at the
  uint32_t last = 0;   // last point of the one before.

  bool operator==(const PathLeg&) const = default;
};

// The spelling in JSON, such as "take_off".
absl::string_view ToString(PathLeg::Kind kind);

// Why a path does not reach its goal.
struct Failure {
  // The one that is blocked or shut in.
  enum class End : uint8_t { kNone, kStart, kGoal, kVia };
  enum class Cause : uint8_t { kLevel, kBounds, kObstacle, kZone, kAltitude };

  End end = End::kNone;
  Cause cause = Cause::kLevel;
  std::string name{};  // Of the obstacle or the zone.
  Aabb bounds{};       // The map's, if they are the cause.

  bool operator==(const Failure&) const = default;
};

// The spellings in JSON, such as "start" and "obstacle".
absl::string_view ToString(Failure::End end);
absl::string_view ToString(Failure::Cause cause);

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

  double cost = 0;  // The length, with the request's costs.

  // 0 for the request's `goal`, and 1 for the first of its `other_goals`.
  uint32_t goal_index = 0;

  // Which of `points` each via point that was reached is.
  std::vector<uint32_t> via_indices{};

  // For each segment, how far the agent may stray from it and still keep its
  // radius from all that blocks it.
  std::vector<double> clearances{};

  std::optional<Curve> curve{};
  std::optional<Trace> trace{};

  std::vector<PathLeg> legs{};  // Of a mixed route.

  // Whether it was made from the earlier path, or from another of its group.
  bool reused = false;

  // Present if an end is blocked or out of bounds, or no route joins the two.
  std::optional<Failure> failure{};
};

}  // namespace airlane
