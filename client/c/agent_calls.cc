// The C API's agents, and the ticks that move them.

#include "client/c/held_world.h"
#include "client/c/paths.h"
#include "engine/geometry/checks.h"

namespace airlane::c_api {
namespace {

absl::StatusOr<AgentOrder> ReadOrder(const airlane_order* order) {
  AIRLANE_RETURN_IF_ERROR(CheckPointer("order", order));
  AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(order, "order"));
  switch (given.kind) {
    case AIRLANE_STOP:
      return Stop();
    case AIRLANE_MOVE_TO:
      return MoveTo{FromC(given.point)};
    case AIRLANE_FOLLOW_BODY: {
      AIRLANE_ASSIGN_OR_RETURN(std::string body, ReadName("body", given.body));
      return Follow{.body = std::move(body), .distance = given.distance};
    }
    case AIRLANE_FOLLOW_AGENT:
      return Follow{.agent = given.agent, .distance = given.distance};
    case AIRLANE_PATROL: {
      AIRLANE_ASSIGN_OR_RETURN(
          auto points, ReadPoints("points", given.points, given.point_count));
      return Patrol{std::move(points)};
    }
    case AIRLANE_WANDER:
      return Wander{FromC(given.point), given.distance};
    case AIRLANE_HIDE: {
      Hide hide{.distance = given.distance};
      AIRLANE_ASSIGN_OR_RETURN(hide.bodies, ReadNames("bodies", given.bodies));
      AIRLANE_ASSIGN_OR_RETURN(
          const auto agents,
          ReadArray("agents", given.agents, given.agent_count));
      hide.agents.assign(agents.begin(), agents.end());
      AIRLANE_ASSIGN_OR_RETURN(
          hide.points, ReadPoints("points", given.points, given.point_count));
      return hide;
    }
    case AIRLANE_KEEP_BODY_IN_SIGHT:
    case AIRLANE_KEEP_AGENT_IN_SIGHT: {
      KeepInSight keep{"", given.agent, given.min_range, given.max_range,
                       BandOf(given.min_height, given.max_height)};
      if (given.kind == AIRLANE_KEEP_AGENT_IN_SIGHT) return keep;
      keep.agent.reset();
      AIRLANE_ASSIGN_OR_RETURN(keep.body, ReadName("body", given.body));
      return keep;
    }
    default:
      return absl::InvalidArgumentError(
          absl::StrCat("there is no kind of order ", given.kind));
  }
}

airlane_error Command(airlane_world world,
                      absl::FunctionRef<void(WorldLink&)> command) {
  return InWorld(world, [&](HeldWorld& held) {
    held.Command(command);
    return absl::OkStatus();
  });
}

}  // namespace

extern "C" {

AIRLANE_API airlane_error
airlane_add_agent(airlane_world world, uint64_t agent, airlane_vec3 position,
                  const airlane_agent_options* options) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
    if (given.links < AIRLANE_LINKS_GO_THROUGH ||
        given.links > AIRLANE_LINKS_NONE) {
      return absl::InvalidArgumentError(
          absl::StrCat("there is no use of links ", given.links));
    }
    const AgentOptions settings{
        UnlessZero(given.radius),
        UnlessZero(given.max_speed),
        UnlessZero(given.max_acceleration),
        given.priority,
        std::max(given.groups, 1U),
        ~given.ignored_groups,
        given.walk != 0 ? Locomotion::kWalk : Locomotion::kFly,
        {},
        "",
        static_cast<LinkUse>(given.links),
        given.aircraft.min_speed,
        UnlessZero(given.turn_radius),
        PitchLimitOf(given.aircraft.climb_angle),
        PitchLimitOf(given.aircraft.dive_angle)};
    held.Command([&](WorldLink& link) {
      link.AddAgent(agent, FromC(position), settings, FromC(given.velocity));
    });
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_order_agent(
    airlane_world world, uint64_t agent, const airlane_order* order,
    const airlane_path_options* options) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_ASSIGN_OR_RETURN(AgentOrder task, ReadOrder(order));
    AIRLANE_ASSIGN_OR_RETURN(PathRequest request, ReadPathOptions(options));
    held.Command([&](WorldLink& link) {
      link.OrderInPart(agent, TextOf(ReadOptions(order)->part), std::move(task),
                       std::move(request));
    });
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_teleport_agent(airlane_world world,
                                                 uint64_t agent,
                                                 airlane_vec3 position) {
  return Command(
      world, [&](WorldLink& link) { link.Teleport(agent, FromC(position)); });
}

AIRLANE_API airlane_error airlane_report_agent(airlane_world world,
                                               uint64_t agent,
                                               airlane_vec3 position) {
  return Command(world, [&](WorldLink& link) {
    link.ReportAgent(agent, FromC(position));
  });
}

AIRLANE_API airlane_error airlane_remove_agent(airlane_world world,
                                               uint64_t agent) {
  return Command(world, [&](WorldLink& link) { link.RemoveAgent(agent); });
}

AIRLANE_API airlane_error airlane_begin_tick(airlane_world world,
                                             double seconds) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative("seconds", seconds));
    held.BeginTick(seconds);
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_end_tick(airlane_world world, double wait,
                                           const airlane_tick** tick) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_RETURN_IF_ERROR(
        CheckPointer("tick", static_cast<const void*>(tick)));
    AIRLANE_ASSIGN_OR_RETURN(const auto time, ReadSeconds("wait", wait));
    *tick = &held.EndTick(After(time));
    return absl::OkStatus();
  });
}

}  // extern "C"
}  // namespace airlane::c_api
