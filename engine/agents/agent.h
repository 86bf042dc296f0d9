// Agents: NPCs that Airlane moves. The game gives orders, and on each tick gets
// every agent's position. docs/agents.md is the guide.
//
//   link.AddAgent(7, spawn, {.max_speed = 8});
//   link.Order(7, MoveTo{goal});
//   each tick:
//     link.StepAgents(seconds);
//     link.Flush();
//     for (const AgentReport& report : link.PollAgents()) {
//       for (const AgentPose& pose : report.poses) Draw(pose);
//     }
//
// World units and seconds. These types are plain values, which any thread may
// copy and keep.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/search/path.h"

namespace airlane {

// The game chooses these.
using AgentId = uint64_t;

// What an agent does about the world's links. At a link's entry, it gives the
// event kAtLink.
enum class LinkUse : uint8_t {
  kGoThrough,  // It appears at the exit, once no other agent is there.
  kStop,       // It waits, until the game teleports it or gives it a new order.
  kNone,       // Its paths take no links.
};

struct AgentOptions {
  // Absent means the map's smallest radius, or a walker's own. Agents of radius
  // 0 keep a voxel apart.
  std::optional<double> radius{};

  // Absent means 12 radii a second, and 40 radii a second squared. For those, a
  // radius counts as at least half a voxel.
  std::optional<double> max_speed{};
  std::optional<double> max_acceleration{};

  // An agent gives way to those of higher priority.
  int32_t priority = 0;

  // Bit masks. An agent avoids another if its `avoids` shares a bit with the
  // other's `groups`.
  uint32_t groups = 1;
  uint32_t avoids = ~uint32_t{0};

  // kFly or kWalk. A walker's position is that of its feet.
  Locomotion locomotion = Locomotion::kFly;
  WalkerChoice walker{};

  // The name of a body that the game keeps at this agent, such as for casts.
  // Other agents ignore that body, and avoid this agent instead.
  std::string body{};

  LinkUse links = LinkUse::kGoThrough;

  // Above 0, the agent is an aircraft, which never hovers. The other three are
  // then as in CurveRequest.
  double min_speed = 0;
  std::optional<double> turn_radius{};
  std::optional<double> climb_angle{};
  std::optional<double> dive_angle{};
};

// The agent brakes, and hovers. An aircraft circles.
struct Stop {
  bool operator==(const Stop&) const = default;
};

struct MoveTo {
  Vec3 goal{0};

  bool operator==(const MoveTo&) const = default;
};

// The agent keeps within `distance` of a body or of another agent, measured
// between their positions.
struct Follow {
  std::string body{};
  std::optional<AgentId> agent{};
  double distance = 0;

  bool operator==(const Follow&) const = default;
};

// The agent visits the points in order, and then starts again.
struct Patrol {
  std::vector<Vec3> points{};

  bool operator==(const Patrol&) const = default;
};

// The agent goes from one random place to the next, each within `distance` of
// `center`.
struct Wander {
  Vec3 center{0};
  double distance = 0;

  bool operator==(const Wander&) const = default;
};

// The agent goes to the nearest place that none of the threats can see, and
// moves again whenever one can. A threat looks from its position.
struct Hide {
  std::vector<std::string> bodies{};
  std::vector<AgentId> agents{};
  std::vector<Vec3> points{};
  double distance = 0;  // The longest flight to each new place.

  bool operator==(const Hide&) const = default;
};

// The agent stays where it sees a body or another agent, within the bands of a
// Vantage query.
struct KeepInSight {
  std::string body{};
  std::optional<AgentId> agent{};
  double min_range = 0;
  double max_range = 0;
  AltitudeBand height{};  // Above the target.

  bool operator==(const KeepInSight&) const = default;
};

using AgentOrder =
    std::variant<Stop, MoveTo, Follow, Patrol, Wander, Hide, KeepInSight>;

// Replaces any agent with the same id.
struct AddAgent {
  AgentId agent = 0;
  Vec3 position{0};
  AgentOptions options{};
  Vec3 velocity{0};
};

struct OrderAgent {
  AgentId agent = 0;
  AgentOrder order{};

  // The options of the agent's searches, such as `ignore`, `via` and
  // `zone_costs`. The agent and the order give the start, the goal, the radius
  // and the locomotion.
  PathRequest options{};

  // The index of the patrol's point, or of the via point, to go to first.
  uint32_t first_point = 0;

  // If it is given, the order's points and via points are in this part's own
  // frame, and move with it.
  std::string part{};
};

// Says where an agent is, for a game that moves it.
struct PlaceAgent {
  AgentId agent = 0;
  Vec3 position{0};
  std::optional<Vec3>
      velocity{};  // Absent keeps the agent's, or stops it if it teleports.
  bool teleport = false;  // It did not fly there, so it needs a new path.
};

struct RemoveAgent {
  AgentId agent = 0;
};

using AgentCommand =
    std::variant<AddAgent, OrderAgent, PlaceAgent, RemoveAgent>;

inline AgentId AgentOf(const AgentCommand& command) {
  return std::visit([](const auto& kind) { return kind.agent; }, command);
}

enum class AgentState : uint8_t {
  kIdle,  // It has no order, or was told to stop.
  kMoving,
  kWaiting,  // For others to pass, for a tile to load, or at a link.
  kStuck,    // It has a path, but makes no progress. It keeps trying.
  kArrived,
  kFailed,  // It has no path. It tries again whenever the world or its target
            // changes.
};
inline constexpr size_t kAgentStateCount =
    static_cast<size_t>(AgentState::kFailed) + 1;

// "idle", "moving" and so on.
absl::string_view ToString(AgentState state);

struct AgentPose {
  AgentId agent = 0;
  Vec3 position{0};
  Vec3 velocity{0};  // What it flew to get there. A walker's is level.
  Vec3 facing{0};    // A unit vector that turns smoothly to its heading.
  AgentState state = AgentState::kIdle;
  double bank = 0;  // An aircraft's, as in Curve::banks.
};

struct AgentEvent {
  enum class Kind : uint8_t {
    kArrived,
    kFailed,
    kStuck,
    kMovingAgain,  // After any of those three.
    kPassedPoint,  // Of a patrol, or a via point.
    kRefused,      // A command was wrong, and changed nothing.
    kAtLink,
  };

  AgentId agent = 0;
  Kind kind = Kind::kArrived;
  uint32_t index = 0;  // Of the point, for kPassedPoint.

  // The cause of kFailed, as in a Path. kRefused has a message too.
  PathStatus status = PathStatus::kComplete;
  std::string message{};
  std::optional<Failure> failure{};

  // For kAtLink: the link's name, and where the agent will come out.
  std::string link{};
  Vec3 exit{0};
};

// What one step did, or else which commands were refused.
struct AgentReport {
  std::vector<AgentPose> poses{};  // Of every agent, if there was a step.
  std::vector<AgentEvent> events{};
  uint32_t searches = 0;
  uint32_t blocked_paths = 0;  // Those that an obstacle or a zone came onto.

  // The number that WorldLink::Flush() returned for that step, or else 0.
  uint64_t tick = 0;
};

}  // namespace airlane
