// The layouts of agents' commands and reports. See wire.h.
#pragma once

#include "airlane/v1/agents.pb.h"
#include "engine/agents/agent.h"
#include "proto/wire_paths.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::LinkUse>) {
  return StrictEnum<LinkUse>(
      "a use of links",
      {v1::LINK_USE_GO_THROUGH, v1::LINK_USE_STOP, v1::LINK_USE_NONE});
}

constexpr auto LayoutOf(Wire<v1::AgentOptions>) {
  return Fields<AgentOptions>(
      WIRE(radius), WIRE(max_speed), WIRE(max_acceleration), WIRE(priority),
      WIRE(groups), WIRE(avoids), WIRE(locomotion), WalkerField(), WIRE(body),
      WIRE(links), WIRE(min_speed), WIRE(turn_radius), WIRE(climb_angle),
      WIRE(dive_angle));
}

constexpr auto LayoutOf(Wire<v1::AddAgent>) {
  return Fields<AddAgent>(WIRE(agent), Required(WIRE(position)), WIRE(options),
                          VelocityField());
}

constexpr auto LayoutOf(Wire<v1::AgentOrder::Stop>) {
  return Fields<Stop>(OnRead([](const auto&, auto&, auto&) {}));
}

constexpr auto LayoutOf(Wire<v1::AgentOrder::Follow>) {
  return Fields<Follow>(WIRE(body), WIRE(agent), WIRE(distance));
}

constexpr auto LayoutOf(Wire<v1::AgentOrder::Patrol>) {
  return Fields<Patrol>(WIRE(points));
}

constexpr auto LayoutOf(Wire<v1::AgentOrder::Wander>) {
  return Fields<Wander>(Required(WIRE(center)), WIRE(distance));
}

constexpr auto LayoutOf(Wire<v1::AgentOrder::Hide>) {
  return Fields<Hide>(WIRE(bodies), WIRE(agents), WIRE(points), WIRE(distance));
}

constexpr auto LayoutOf(Wire<v1::AgentOrder::KeepInSight>) {
  return Fields<KeepInSight>(WIRE(body), WIRE(agent), WIRE(min_range),
                             WIRE(max_range),
                             WIRE_IF(height, it.height.is_limited()));
}

constexpr auto LayoutOf(Wire<v1::AgentOrder>) {
  return OneOf<AgentOrder>(
      "a kind of order that this server knows", WIRE_CASE(stop, Stop),
      WIRE_CASE_AS(move_to, MoveTo, .goal), WIRE_CASE(follow, Follow),
      WIRE_CASE(patrol, Patrol), WIRE_CASE(wander, Wander),
      WIRE_CASE(hide, Hide), WIRE_CASE(keep_in_sight, KeepInSight));
}

constexpr auto LayoutOf(Wire<v1::OrderAgent>) {
  const auto write = [](const OrderAgent& it, v1::OrderAgent& out) {
    PathOptionFields().Write(it.options, *out.mutable_options());
  };
  const auto read = [](const v1::OrderAgent& in, OrderAgent& it,
                       absl::Status& error) {
    PathOptionFields().Read(in.options(), it.options, error);
  };
  return Fields<OrderAgent>(WIRE(agent), WIRE(order), ByHand(write, read),
                            WIRE(first_point), WIRE(part));
}

constexpr auto LayoutOf(Wire<v1::PlaceAgent>) {
  return Fields<PlaceAgent>(WIRE(agent), Required(WIRE(position)),
                            WIRE(velocity), WIRE(teleport));
}

constexpr auto LayoutOf(Wire<v1::AgentCommand>) {
  return OneOf<AgentCommand>(
      "a kind of command that this server knows", WIRE_CASE(add, AddAgent),
      WIRE_CASE(order, OrderAgent), WIRE_CASE(place, PlaceAgent),
      WIRE_CASE_AS(remove, RemoveAgent, .agent));
}

constexpr auto LayoutOf(Wire<v1::AgentState>) {
  return Enum<AgentState>({v1::AGENT_STATE_IDLE, v1::AGENT_STATE_MOVING,
                           v1::AGENT_STATE_WAITING, v1::AGENT_STATE_STUCK,
                           v1::AGENT_STATE_ARRIVED, v1::AGENT_STATE_FAILED});
}

constexpr auto LayoutOf(Wire<v1::AgentEvent::Kind>) {
  using Event = v1::AgentEvent;
  return StrictEnum<AgentEvent::Kind>(
      "a kind of event",
      {Event::KIND_ARRIVED, Event::KIND_FAILED, Event::KIND_STUCK,
       Event::KIND_MOVING_AGAIN, Event::KIND_PASSED_POINT, Event::KIND_REFUSED,
       Event::KIND_AT_LINK});
}

constexpr auto LayoutOf(Wire<v1::AgentEvent>) {
  return Fields<AgentEvent>(WIRE(agent), WIRE(kind), WIRE(index), WIRE(status),
                            WIRE(message), WIRE(failure), WIRE(link),
                            WIRE_IF(exit, !it.link.empty()));
}

// These two convert the poses and the events. Reading skips events that only a
// newer server knows.
void PackAgents(const AgentReport& report, v1::AgentReport& out);
void UnpackAgents(const v1::AgentReport& in, AgentReport& report,
                  absl::Status& error);

constexpr auto LayoutOf(Wire<v1::AgentReport>) {
  return Fields<AgentReport>(ByHand(&PackAgents, &UnpackAgents), WIRE(searches),
                             WIRE(blocked_paths));
}

}  // namespace airlane
