// A path request, and the path that answers it. Pathfinder::Find() takes one
// and returns the other.
//
//   PathRequest request{.start = bat, .goal = player, .radius = 0.5};
//   request.allow_partial = true;
//   const Path path = pathfinder.Find(*world.snapshot(), request);
//   if (path.points.empty()) std::cerr << path.message;
//
// Positions and lengths are in the level's world units. A flying path, complete
// or partial, keeps the agent's radius from everything that blocks it in the
// snapshot that was searched. These types are plain values, which any thread
// may copy and keep.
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
  kWalk,   // The path's points are at the walker's feet.
  kMixed,  // Flies and walks, whichever costs less.
};

// The costs by which a mixed route chooses between flying and walking.
struct MixedCosts {
  double fly = 1;  // `fly` and `walk` multiply lengths. At least 1.
  double walk = 1;
  double take_off = 0;  // Added for each take-off, in world units.

  bool operator==(const MixedCosts&) const = default;
};

// The default for PathRequest::snap_distance. It stands for about two and a
// half radii, which is enough to free a start or goal that is on a surface or
// slightly inside it. Its numeric value is almost 0.
inline constexpr double kDefaultSnap = -std::numeric_limits<double>::min();

// Makes a path a timed one, which misses every body that has a schedule.
struct Departure {
  double time = 0;  // On the world's clock.

  // The flyer's top speed. An aircraft keeps to this speed, and 0 means its
  // min_speed.
  double speed = 0;

  // For a flyer that cannot keep exactly to its times: extra room to keep from
  // the bodies, and how many seconds they may be early or late, up to 1.
  double margin = 0;
  double time_margin = 0;
};

struct PathRequest {
  Vec3 start{0};
  Vec3 goal{0};

  // The search uses the smallest layer that covers this radius. Absent means
  // the map's smallest.
  std::optional<double> radius{};

  // How far a blocked start or goal may be moved ("snapped") to free space. 0
  // turns snapping off. A point is never moved through a wall if there is room
  // on its own side.
  double snap_distance = kDefaultSnap;

  // The path ends as soon as it is this near the goal with no level geometry in
  // between. The goal itself may then be blocked.
  double goal_tolerance = 0;

  // The most cells that the searches may expand. Zero leaves that to the
  // Pathfinder's own limit.
  uint32_t max_expansions = 0;

  // If the goal cannot be reached, asks for a path that gets near it.
  bool allow_partial = false;

  // Obstacles that do not block this request, by name or by tag.
  Ignore ignore{};

  // The most volumes of the map that the path may pass through, counting those
  // of the start and the goal. Zero sets no limit.
  uint32_t max_volumes = 0;

  // Makes flying through zones with these tags cost more.
  std::vector<ZoneCost> zone_costs{};

  // Zones with any of these tags block the path as obstacles do.
  Tags forbidden_zones{};

  // The lowest and highest altitude that the path may use.
  AltitudeBand altitude{};

  // The path goes to whichever of these and `goal` costs least to reach.
  std::vector<Vec3> other_goals{};

  // Points to pass through before the goal, in order. They snap as the start
  // and the goal do.
  std::vector<Vec3> via{};

  // Extra clearance to keep beyond the radius, wherever there is room for it.
  double margin = 0;

  // Asks for Path::clearances. A margin or a curve asks for them too.
  bool report_clearances = false;

  // Asks for a smooth curve with speeds, instead of a polyline.
  std::optional<CurveRequest> curve{};

  SearchOptions search{};
  bool trace = false;

  // Some of the fields above apply only to flight. docs/surfaces.md lists them.
  Locomotion locomotion = Locomotion::kFly;

  // Which of the map's walkers to use. For a walk, the walker must also cover
  // `radius`. In a mixed route, `radius` is the radius in the air.
  WalkerChoice walker{};
  MixedCosts mixed_costs{};

  // The points of the agent's previous path. The parts that are still free are
  // kept, and only the rest is searched. docs/swarms.md says when the earlier
  // path is not used.
  std::vector<Vec3> earlier_path{};

  // Lets the path take the world's links, but for those with a forbidden tag.
  // The caller must then heed Path::links.
  bool links = false;
  Tags forbidden_links{};

  std::optional<Departure> departure{};

  bool is_for_aircraft() const { return curve && curve->min_speed > 0; }
};

// A request for many identical flyers with one goal. Only a few of them are
// searched for, and the others join their routes.
struct GroupRequest {
  std::vector<Vec3> starts{};

  // The request that every member shares. Its `start` is ignored.
  // docs/swarms.md lists the fields that it may set.
  PathRequest each{};
};

// A record of a request's searches, for debug drawing. Do not fly it.
struct Trace {
  // The expanded cells, in order, up to limits::kTracedCells.
  std::vector<Aabb> cells{};

  // The waypoints before smoothing.
  std::vector<Vec3> raw_points{};

  bool operator==(const Trace&) const = default;
};

enum class PathStatus : uint8_t {
  kComplete,
  kPartial,          // Flyable, but stops short of the goal.
  kUnreachable,      // No route exists in the baked space.
  kBudgetExhausted,  // The search gave up. A route may exist.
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
  // Indices into Path::points. A leg starts at the last point of the one
  // before.
  uint32_t first = 0;
  uint32_t last = 0;

  bool operator==(const PathLeg&) const = default;
};

// The spelling in JSON, such as "take_off".
absl::string_view ToString(PathLeg::Kind kind);

// A segment of a path that is not flown or walked, and may pass through walls.
struct PathLink {
  std::string name{};
  uint32_t index = 0;  // It leads from points[index] to the next point.

  bool operator==(const PathLink&) const = default;
};

// Why a path does not reach its goal.
struct Failure {
  // Which point of the request is blocked or shut in.
  enum class End : uint8_t { kNone, kStart, kGoal, kVia };
  enum class Cause : uint8_t {
    kLevel,
    kBounds,
    kObstacle,
    kZone,
    kAltitude,
    kTile,
    kBody,   // One with a schedule.
    kLimit,  // One of an aircraft's.
  };

  End end = End::kNone;
  Cause cause = Cause::kLevel;

  // Of the obstacle, the zone, the body, or the tile that is not loaded. For a
  // limit, it is that of the field in CurveRequest, such as "turn_radius".
  std::string name{};

  Aabb bounds{};  // The map's bounds, if the cause is kBounds.

  bool operator==(const Failure&) const = default;
};

// The spellings in JSON, such as "start" and "obstacle".
absl::string_view ToString(Failure::End end);
absl::string_view ToString(Failure::Cause cause);

struct Path {
  PathStatus status = PathStatus::kInvalid;

  // Two or more for a complete or partial path, and none otherwise.
  std::vector<Vec3> points{};
  double length = 0;  // Without its links.

  bool start_snapped = false;
  bool goal_snapped = false;

  // A readable explanation, whenever the status is not kComplete.
  std::string message{};

  uint32_t expansions = 0;
  uint64_t revision = 0;
  std::chrono::nanoseconds search_time{0};

  double cost = 0;  // The length, weighted by the request's costs.

  // 0 for the request's `goal`, and 1 for the first of its `other_goals`.
  uint32_t goal_index = 0;

  // For each via point that was reached, its index in `points`.
  std::vector<uint32_t> via_indices{};

  // For each segment, how far the agent may stray from it and still keep its
  // radius from all that blocks it.
  std::vector<double> clearances{};

  std::optional<Curve> curve{};
  std::optional<Trace> trace{};

  std::vector<PathLeg> legs{};  // Of a mixed route.

  // Whether the path was built from the request's earlier path, or from the
  // route of another member of its group.
  bool reused = false;

  // Present if an end is blocked or out of bounds, or no route joins the two.
  std::optional<Failure> failure{};

  std::vector<PathLink> links{};  // In order. Only if the request asked.

  // For a request with a departure: when to be at each point, on the world's
  // clock. A wait is one point twice, with two times.
  std::vector<double> times{};
};

}  // namespace airlane
