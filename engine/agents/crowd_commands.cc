// Checks and applies the game's commands to a crowd.

#include "absl/strings/str_cat.h"
#include "engine/agents/crowd.h"
#include "engine/agents/order_check.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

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
  options.links = agent.links != LinkUse::kNone && agent.min_speed == 0;
  if (agent.min_speed != 0) {
    options.curve = Autopilot::CurveFor(agent, options.curve);
  }
  return options;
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
  AIRLANE_RETURN_IF_ERROR(CheckAircraftOptions(options));
  AIRLANE_ASSIGN_OR_RETURN(
      const RequestPlan plan,
      RequestPlan::Parse(map, {.radius = options.radius,
                               .locomotion = options.locomotion,
                               .walker = options.walker}));
  const Walker* walker =
      plan.kind() == kWalk ? &map.walkers()[plan.walker()] : nullptr;
  const double radius = options.radius.value_or(
      walker != nullptr ? walker->radius : map.layers().front().radius());
  const double scale = SizeOf(map, radius);
  const bool is_aircraft = options.min_speed > 0;
  // The defaults never stand in the way of an aircraft's other limits.
  const double turn_radius = options.turn_radius.value_or(0);
  const double to_turn = turn_radius > 0 ? 1.05 * options.min_speed *
                                               options.min_speed / turn_radius
                                         : 0;
  // Agents of radius 0 still keep apart, as if they were a voxel wide.
  const Mover mover{.position = add.position,
                    .radius = radius > 0 ? radius : scale,
                    .height = walker != nullptr ? walker->height : 0,
                    .max_speed = options.max_speed.value_or(
                        std::max(kDefaultSpeed * scale, options.min_speed)),
                    .max_acceleration = options.max_acceleration.value_or(
                        std::max(kDefaultAcceleration * scale, to_turn)),
                    .priority = options.priority,
                    .groups = is_aircraft ? 0 : options.groups,
                    .avoids = is_aircraft ? 0 : options.avoids,
                    .seed = static_cast<uint32_t>(Scramble(add.agent)),
                    .walls = {.radius = radius},
                    .is_aircraft = is_aircraft};
  AIRLANE_RETURN_IF_ERROR(CheckRate("max_speed", mover.max_speed));
  AIRLANE_RETURN_IF_ERROR(
      CheckRate("max_acceleration", mover.max_acceleration));
  if (is_aircraft) {
    options.radius = radius;
    options.max_speed = mover.max_speed;
    options.max_acceleration = mover.max_acceleration;
    AIRLANE_RETURN_IF_ERROR(
        RequestPlan::Parse(map, ForAgent(options, {})).status());
  }
  if (size() >= limits::kAgentsPerStream && !indices_.contains(add.agent)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a stream may have at most ", limits::kAgentsPerStream, " agents"));
  }

  Do(snapshot, RemoveAgent{add.agent}, delay).IgnoreError();
  indices_[add.agent] = size();
  if (!options.body.empty()) ++own_bodies_[options.body];
  movers_.push_back(mover);
  navigators_.emplace_back(OrderAgent{add.agent, Stop(), ForAgent(options, {})},
                           scale);
  if (is_aircraft) {
    navigators_.back().MakeAircraft(options);
    ++aircraft_;
  }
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
  AIRLANE_RETURN_IF_ERROR(CheckOrder(order, members_[agent].options));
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

absl::StatusOr<OrderAgent> Crowd::Reorder(AgentId id,
                                          const AgentOrder& order) const {
  AIRLANE_ASSIGN_OR_RETURN(const size_t agent, Find(id));
  OrderAgent command{id, order, navigators_[agent].order().options};
  command.options.other_goals.clear();
  command.options.via.clear();
  AIRLANE_RETURN_IF_ERROR(CheckOrder(command, members_[agent].options));
  return command;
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
  aircraft_ -= movers_[agent].is_aircraft ? 1U : 0U;
  const auto erase_from = [agent](auto& list) {
    std::swap(list[agent], list.back());
    list.pop_back();
  };
  stepped_ = 0;
  erase_from(movers_);
  erase_from(navigators_);
  erase_from(members_);
  if (agent < size()) indices_[navigators_[agent].agent()] = agent;
  return absl::OkStatus();
}

}  // namespace airlane
