// The layouts of ticks and their events. See wire.h.
#pragma once

#include <cmath>

#include "airlane/v1/ticks.pb.h"
#include "engine/runtime/ticks/tick_request.h"
#include "proto/wire_agents.h"
#include "proto/wire_edits.h"
#include "proto/wire_paths.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::Tracking>) {
  return StrictEnum<Tracking>(
      "a kind of tracking",
      {v1::TRACKING_UNSPECIFIED, v1::TRACKING_NOTIFY, v1::TRACKING_REPATH});
}

constexpr auto LayoutOf(Wire<v1::PathAsk>) {
  return Fields<PathAsk>(WIRE(id), WIRE(agent), WIRE(priority), WIRE(tracking),
                         WIRE_AS(query, it.request));
}

constexpr auto LayoutOf(Wire<v1::TrackedPath>) {
  return Fields<TrackedPath>(WIRE_AS(request, it.ask), WIRE(points),
                             WIRE(blocked), WIRE(unreachable), WIRE(links),
                             WIRE(times));
}

// A report with no position is read as NaN, so that it is not taken for the
// origin.
constexpr auto LayoutOf(Wire<v1::AgentPosition>) {
  const auto check = [](const v1::AgentPosition& in, AgentPosition& it, auto&) {
    if (!in.has_position()) it.position = Vec3(NAN);
  };
  return Fields<AgentPosition>(WIRE(agent), WIRE(position), VelocityField(),
                               OnRead(check));
}

// TryFromWire() fails only if the message has too many items. `sender`
// identifies the stream that the message came on.
void ToWire(const Tick& tick, v1::TickRequest& out);
absl::StatusOr<Tick> TryFromWire(const v1::TickRequest& message,
                                 uint64_t sender);

constexpr auto LayoutOf(Wire<v1::Error>) {
  const auto read = [](const v1::Error& in, absl::Status& it, auto&) {
    it = {in.code() == 0 ? absl::StatusCode::kUnknown
                         : static_cast<absl::StatusCode>(in.code()),
          in.message()};
  };
  return Fields<absl::Status>(WIRE_AS(code, it.raw_code()),
                              WIRE_AS(message, std::string(it.message())),
                              OnRead(read));
}

constexpr auto LayoutOf(Wire<v1::RefusedUpdate>) {
  return Fields<RefusedEdit>(WIRE(index), WIRE_AS(error, it.status));
}

constexpr auto LayoutOf(Wire<v1::TickDone>) {
  return Fields<TickDone>(WIRE(number), WIRE(revision), WIRE_AS(rebuild, it),
                          WIRE_AS_IF(error, it.status, !it.status.ok()),
                          WIRE(applied), WIRE(refused), WIRE(merged_through),
                          WIRE(agents));
}

constexpr auto LayoutOf(Wire<v1::PathAnswer>) {
  const auto write = [](const PathAnswer& it, v1::PathAnswer& out) {
    if (it.path.ok()) return ToWire(*it.path, *out.mutable_path());
    ToWire(it.path.status(), *out.mutable_error());
  };
  const auto read = [](const v1::PathAnswer& in, PathAnswer& it, auto&) {
    if (in.has_path()) {
      it.path = FromWire(in.path(), in.revision());
    } else {
      it.path = FromWire(in.error());
    }
  };
  return Fields<PathAnswer>(WIRE(id), WIRE(agent), WIRE(revision), WIRE(repath),
                            ByHand(write, read));
}

constexpr auto LayoutOf(Wire<v1::PathBlocked>) {
  return Fields<PathBlocked>(WIRE(id), WIRE(agent), WIRE(revision),
                             WIRE(blockage));
}

constexpr auto LayoutOf(Wire<v1::PathOpened>) {
  return Fields<PathOpened>(WIRE(id), WIRE(agent), WIRE(revision));
}

constexpr auto LayoutOf(Wire<v1::TickEvent>) {
  return OneOf<TickEvent>(
      "a kind of event that this client knows", WIRE_CASE(tick, TickDone),
      WIRE_CASE(answer, PathAnswer), WIRE_CASE(blocked, PathBlocked),
      WIRE_CASE(opened, PathOpened));
}

}  // namespace airlane
