// Converts the fields that several messages share: the agent's size, where it
// may go, and how far a point may snap. Only the wire_*.cc files use this.
#pragma once

#include "proto/wire.h"

namespace airlane {

template <typename Flight, typename Message>
void WriteAccess(const Flight& flight, Message& out) {
  if constexpr (requires { flight.radius; }) {
    if (flight.radius) out.set_radius(*flight.radius);
  }
  if (!flight.ignore.empty()) ToWire(flight.ignore, *out.mutable_ignore());
  ToWire(flight.forbidden_zones, *out.mutable_forbidden_zones());
  if constexpr (requires { flight.altitude; }) {
    if (flight.altitude.is_limited()) {
      ToWire(flight.altitude, *out.mutable_altitude());
    }
  }
}

template <typename Message, typename Flight>
void ReadAccess(const Message& message, Flight& out) {
  if constexpr (requires { out.radius; }) {
    out.radius = IfPresent(message.has_radius(), message.radius());
  }
  out.ignore = FromWire(message.ignore());
  out.forbidden_zones.assign(message.forbidden_zones().begin(),
                             message.forbidden_zones().end());
  if constexpr (requires { out.altitude; }) {
    out.altitude = FromWire(message.altitude());
  }
}

template <typename Message>
void WriteSnap(double snap_distance, Message& out) {
  if (snap_distance != kDefaultSnap) out.set_snap_distance(snap_distance);
}

template <typename Message>
double ReadSnap(const Message& message) {
  return message.has_snap_distance() ? message.snap_distance() : kDefaultSnap;
}

template <typename Message>
void WriteChoice(const WalkerChoice& choice, Message& message) {
  if (choice == WalkerChoice()) return;
  v1::WalkerChoice& out = *message.mutable_walker();
  out.set_radius(choice.radius);
  out.set_height(choice.height);
  if (choice.step) out.set_step(*choice.step);
  if (choice.max_slope) out.set_max_slope(*choice.max_slope);
}

inline WalkerChoice ReadChoice(const v1::WalkerChoice& choice) {
  return {choice.radius(), choice.height(),
          IfPresent(choice.has_step(), choice.step()),
          IfPresent(choice.has_max_slope(), choice.max_slope())};
}

}  // namespace airlane
