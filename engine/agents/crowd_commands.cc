// Checks and applies the game's commands to a crowd.

#include "absl/strings/str_cat.h"
#include "engine/agents/crowd.h"
#include "engine/base/name.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/planning/access_check.h"

namespace airlane {
namespace {

// The defaults, in the agent's sizes.
constexpr double kDefaultSpeed = 12;
constexpr double kDefaultAcceleration = 40;

// The length that an agent's tolerances are measured in.
double SizeOf(const Map& map, double radius) {
  return std::max(radius, map.grid().voxel_size() / 2);
}

PathRequest ForAgent(const AgentOptions& agent, PathRequest options) {
  options.radius = agent.radius;
  options.locomotion = agent.locomotion;
  options.walker = agent.walker;
  options.links = agent.links != LinkUse::kNone;
  return options;
}

absl::Status CheckOrder(const OrderAgent& command) {
  const PathRequest& options = command.options;
  size_t points = 1;
  const Overloaded check{
      [](const Stop&) { return absl::OkStatus(); },
      [&](const MoveTo& move) {
        points += options.via.size();
        return CheckPoint("goal", move.goal);
      },
      [&](const Follow& follow) {
        if (follow.body.empty() != follow.agent.has_value()) {
          return absl::InvalidArgumentError(
              "an order to follow needs either a body or an agent");
        }
        if (follow.agent == command.agent) {
          return absl::InvalidArgumentError("an agent cannot follow itself");
        }
        if (!follow.agent) {
          AIRLANE_RETURN_IF_ERROR(CheckName("body", follow.body));
        }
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
      }};
  AIRLANE_RETURN_IF_ERROR(std::visit(check, command.order));
  if (command.first_point >= points) {
    return absl::InvalidArgumentError(absl::StrCat("first_point must be below ",
                                                   points, ", but is ",
                                                   command.first_point));
  }
  if (!command.part.empty()) {
    AIRLANE_RETURN_IF_ERROR(CheckName("part", command.part));
    if (std::holds_alternative<Follow>(command.order)) {
      return absl::InvalidArgumentError(
          "an order to follow has no points to put in a part's frame");
    }
  }
  if (options.trace || !options.earlier_path.empty()) {
    return absl::InvalidArgumentError(
        "an order cannot have a trace or an earlier_path");
  }
  if ((!options.via.empty() || !options.other_goals.empty()) &&
      !std::holds_alternative<MoveTo>(command.order)) {
    return absl::InvalidArgumentError(
        "only an order to move to a point can have via points or other_goals");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Crowd::Apply(const Snapshot& snapshot, const AgentCommand& command,
                          uint32_t delay) {
  delay = std::min(delay, limits::kAgentDelay);
  return std::visit([&](const auto& kind) { return Do(snapshot, kind, delay); },
                    command);
}

absl::StatusOr<size_t> Crowd::Find(AgentId agent) const {
  const auto found = indices_.find(agent);
  if (found == indices_.end()) {
    return absl::NotFoundError(absl::StrCat("there is no agent ", agent));
  }
  return found->second;
}

absl::Status Crowd::Do(const Snapshot& snapshot, const AddAgent& add,
                       uint32_t delay) {
  const Map& map = snapshot.map();
  AgentOptions options = add.options;
  AIRLANE_RETURN_IF_ERROR(CheckPoint("position", add.position));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("velocity", add.velocity));
  if (options.locomotion == Locomotion::kMixed) {
    return absl::InvalidArgumentError("an agent either flies or walks");
  }
  if (!options.body.empty()) {
    AIRLANE_RETURN_IF_ERROR(CheckName("body", options.body));
  }
  AIRLANE_ASSIGN_OR_RETURN(const RequestPlan plan,
                           RequestPlan::Parse(map, ForAgent(options, {})));
  const Walker* walker =
      plan.kind() == kWalk ? &map.walkers()[plan.walker()] : nullptr;
  const double radius = options.radius.value_or(
      walker != nullptr ? walker->radius : map.layers().front().radius());
  const double scale = SizeOf(map, radius);
  // Agents of radius 0 still keep apart, as if they were a voxel wide.
  const Mover mover{
      .position = add.position,
      .radius = radius > 0 ? radius : scale,
      .height = walker != nullptr ? walker->height : 0,
      .max_speed = options.max_speed.value_or(kDefaultSpeed * scale),
      .max_acceleration =
          options.max_acceleration.value_or(kDefaultAcceleration * scale),
      .priority = options.priority,
      .groups = options.groups,
      .avoids = options.avoids,
      .seed = static_cast<uint32_t>(Scramble(add.agent)),
      .walls = {.radius = radius}};
  AIRLANE_RETURN_IF_ERROR(CheckRate("max_speed", mover.max_speed));
  AIRLANE_RETURN_IF_ERROR(
      CheckRate("max_acceleration", mover.max_acceleration));
  if (size() >= limits::kAgentsPerStream && !indices_.contains(add.agent)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a stream may have at most ", limits::kAgentsPerStream, " agents"));
  }

  Do(snapshot, RemoveAgent{add.agent}, delay).IgnoreError();
  indices_[add.agent] = size();
  if (!options.body.empty()) ++own_bodies_[options.body];
  movers_.push_back(mover);
  navigators_.emplace_back(OrderAgent{add.agent}, scale);
  members_.push_back({.walker = plan.walker(), .options = std::move(options)});
  if (add.velocity != Vec3(0)) {
    members_.back().facing = glm::normalize(add.velocity);
  }
  return Do(snapshot, PlaceAgent{add.agent, add.position, add.velocity, true},
            delay);
}

absl::Status Crowd::Do(const Snapshot& snapshot, const OrderAgent& order,
                       uint32_t /*delay*/) {
  AIRLANE_ASSIGN_OR_RETURN(const size_t agent, Find(order.agent));
  AIRLANE_RETURN_IF_ERROR(CheckOrder(order));
  OrderAgent full = order;
  full.options = ForAgent(members_[agent].options, order.options);
  AIRLANE_RETURN_IF_ERROR(
      RequestPlan::Parse(snapshot.map(), full.options).status());
  Navigator next(std::move(full),
                 SizeOf(snapshot.map(), movers_[agent].radius));
  next.TakeOver(navigators_[agent]);
  navigators_[agent] = std::move(next);
  return absl::OkStatus();
}

absl::Status Crowd::Do(const Snapshot& snapshot, const PlaceAgent& place,
                       uint32_t delay) {
  AIRLANE_ASSIGN_OR_RETURN(const size_t agent, Find(place.agent));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("position", place.position));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint("velocity", place.velocity.value_or(Vec3(0))));
  Mover& mover = movers_[agent];
  auto& past = members_[agent].past;
  if (place.teleport) {
    mover.position = place.position;
    mover.velocity = place.velocity.value_or(Vec3(0));
    mover.frame_velocity = Vec3(0);
    members_[agent].passage = {};
    past.fill({mover.position, mover.velocity});
    navigators_[agent].Restart();
  } else {
    // The game has not yet applied the last `delay` steps. Those still count,
    // from where it says that the agent is.
    const Motion expected =
        delay == 0
            ? Motion{mover.position, mover.velocity + mover.frame_velocity}
            : past[delay - 1];
    const Motion error{
        place.position - expected.position,
        place.velocity.value_or(expected.velocity) - expected.velocity};
    mover.position += error.position;
    mover.velocity += error.velocity;
    for (Motion& each : past) {
      each = {each.position + error.position, each.velocity + error.velocity};
    }
  }
  if (mover.is_walker()) {
    mover.velocity[Axes(snapshot.map().level().up).up()] = 0;
  }
  mover.velocity = ClampLength(mover.velocity, mover.max_speed);
  return absl::OkStatus();
}

absl::Status Crowd::Do(const Snapshot& /*snapshot*/, const RemoveAgent& remove,
                       uint32_t /*delay*/) {
  const auto entry = indices_.extract(remove.agent);
  if (!entry) return absl::OkStatus();
  const size_t agent = entry.mapped();
  if (const auto body = own_bodies_.find(members_[agent].options.body);
      body != own_bodies_.end() && --body->second == 0) {
    own_bodies_.erase(body);
  }
  const auto erase_from = [agent](auto& list) {
    std::swap(list[agent], list.back());
    list.pop_back();
  };
  erase_from(movers_);
  erase_from(navigators_);
  erase_from(members_);
  if (agent < size()) indices_[navigators_[agent].agent()] = agent;
  return absl::OkStatus();
}

}  // namespace airlane
