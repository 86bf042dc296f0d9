#include "engine/agents/order_check.h"

#include "absl/strings/str_cat.h"
#include "engine/agents/tactician.h"
#include "engine/base/name.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/planning/access_check.h"
#include "engine/spatial/tactics/tactics.h"

namespace airlane {
namespace {

absl::Status CheckTarget(absl::string_view verb, const std::string& body,
                         std::optional<AgentId> agent, AgentId self) {
  if (body.empty() != agent.has_value()) {
    return absl::InvalidArgumentError(
        absl::StrCat("an order to ", verb, " needs either a body or an agent"));
  }
  if (agent == self) {
    return absl::InvalidArgumentError(
        absl::StrCat("an order to ", verb, " cannot name the agent itself"));
  }
  return agent ? absl::OkStatus() : CheckName("body", body);
}

absl::Status CheckHide(const Hide& hide, AgentId self) {
  absl::Status status =
      CheckCount("the number of threats",
                 hide.bodies.size() + hide.agents.size() + hide.points.size(),
                 limits::kThreats);
  for (const std::string& body : hide.bodies) {
    status.Update(CheckName("body", body));
  }
  for (const AgentId agent : hide.agents) {
    status.Update(CheckTarget("hide from", "", agent, self));
  }
  for (const Vec3& point : hide.points) {
    status.Update(CheckPoint("a threat's point", point));
  }
  status.Update(CheckPositive("distance", hide.distance));
  return status;
}

}  // namespace

absl::Status CheckOrder(const OrderAgent& command, const AgentOptions& agent) {
  const PathRequest& options = command.options;
  size_t points = 1;
  const Overloaded check{
      [](const Stop&) { return absl::OkStatus(); },
      [&](const MoveTo& move) {
        points += options.via.size();
        return CheckPoint("goal", move.goal);
      },
      [&](const Follow& follow) {
        AIRLANE_RETURN_IF_ERROR(
            CheckTarget("follow", follow.body, follow.agent, command.agent));
        return CheckNotNegative("distance", follow.distance);
      },
      [&](const Patrol& patrol) {
        points = patrol.points.size();
        absl::Status status =
            points < 2 ? absl::InvalidArgumentError(
                             "a patrol needs at least two points")
                       : CheckLength("a patrol", points, limits::kViaPoints);
        for (const Vec3& point : patrol.points) {
          status.Update(CheckPoint("a patrol's point", point));
        }
        return status;
      },
      [](const Wander& wander) {
        AIRLANE_RETURN_IF_ERROR(CheckPoint("center", wander.center));
        return CheckPositive("distance", wander.distance);
      },
      [&](const Hide& hide) { return CheckHide(hide, command.agent); },
      [&](const KeepInSight& keep) {
        AIRLANE_RETURN_IF_ERROR(
            CheckTarget("keep in sight", keep.body, keep.agent, command.agent));
        return CheckRanges(keep.min_range, keep.max_range, keep.height);
      }};
  AIRLANE_RETURN_IF_ERROR(std::visit(check, command.order));
  if (Tactician::Serves(command.order) &&
      (agent.locomotion != Locomotion::kFly || agent.min_speed > 0)) {
    return absl::InvalidArgumentError(
        "only a flyer that can hover can hide, or keep a target in sight");
  }
  if (command.first_point >= points) {
    return absl::InvalidArgumentError(absl::StrCat("first_point must be below ",
                                                   points, ", but is ",
                                                   command.first_point));
  }
  if (!command.part.empty()) {
    AIRLANE_RETURN_IF_ERROR(CheckName("part", command.part));
    if (std::holds_alternative<Follow>(command.order) ||
        Tactician::Serves(command.order)) {
      return absl::InvalidArgumentError(
          "an order to follow, hide or keep in sight has no points to put in a "
          "part's frame");
    }
  }
  if (options.trace || !options.earlier_path.empty()) {
    return absl::InvalidArgumentError(
        "an order cannot have a trace or an earlier_path");
  }
  if (options.departure) {
    return absl::InvalidArgumentError(
        "an order cannot have a departure: agents time their own paths");
  }
  if ((!options.via.empty() || !options.other_goals.empty()) &&
      !std::holds_alternative<MoveTo>(command.order)) {
    return absl::InvalidArgumentError(
        "only an order to move to a point can have via points or other_goals");
  }
  return absl::OkStatus();
}

absl::Status CheckAircraftOptions(const AgentOptions& options) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("min_speed", options.min_speed));
  if (options.min_speed == 0 &&
      (options.turn_radius || options.climb_angle || options.dive_angle)) {
    return absl::InvalidArgumentError(
        "turn_radius, climb_angle and dive_angle are for an aircraft, which "
        "has a min_speed");
  }
  if (options.min_speed > 0 && options.locomotion != Locomotion::kFly) {
    return absl::InvalidArgumentError("a walker cannot have a min_speed");
  }
  return absl::OkStatus();
}

}  // namespace airlane
