#include <cmath>

#include "engine/base/invariant.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"

namespace airlane {
namespace {

static_assert(static_cast<int>(Tracking::kNotify) == v1::TRACKING_NOTIFY &&
              static_cast<int>(Tracking::kRepath) == v1::TRACKING_REPATH);

void WriteError(const absl::Status& status, v1::Error& out) {
  out.set_code(status.raw_code());
  out.set_message(std::string(status.message()));
}

absl::Status ReadError(const v1::Error& error) {
  return {error.code() == 0 ? absl::StatusCode::kUnknown
                            : static_cast<absl::StatusCode>(error.code()),
          error.message()};
}

void Write(const TickDone& done, v1::TickEvent& event) {
  v1::TickDone& out = *event.mutable_tick();
  out.set_number(done.number);
  ToWire(done.revision, *out.mutable_revision());
  out.mutable_rebuild()->set_chunks(done.rebuilt_chunks);
  ToWire(done.rebuild_time, *out.mutable_rebuild()->mutable_time());
  if (!done.status.ok()) WriteError(done.status, *out.mutable_error());
  out.set_applied(done.applied);
  out.set_merged_through(done.merged_through);
  for (const RefusedEdit& edit : done.refused) {
    v1::RefusedUpdate& update = *out.add_refused();
    update.set_index(static_cast<uint32_t>(edit.index));
    WriteError(edit.status, *update.mutable_error());
  }
}

TickDone Read(const v1::TickDone& done) {
  TickDone out{done.number(),
               FromWire(done.revision()),
               done.has_error() ? ReadError(done.error()) : absl::OkStatus(),
               done.applied(),
               done.rebuild().chunks(),
               FromWire(done.rebuild().time())};
  out.merged_through = done.merged_through();
  for (const v1::RefusedUpdate& update : done.refused()) {
    out.refused.push_back({update.index(), ReadError(update.error())});
  }
  return out;
}

void Write(const PathAnswer& answer, v1::TickEvent& event) {
  v1::PathAnswer& out = *event.mutable_answer();
  out.set_id(answer.id);
  if (answer.agent) out.set_agent(*answer.agent);
  ToWire(answer.revision, *out.mutable_revision());
  if (answer.path.ok()) {
    ToWire(*answer.path, *out.mutable_path());
  } else {
    WriteError(answer.path.status(), *out.mutable_error());
  }
  out.set_repath(answer.repath);
}

PathAnswer Read(const v1::PathAnswer& answer) {
  PathAnswer out{.id = answer.id(),
                 .revision = FromWire(answer.revision()),
                 .repath = answer.repath()};
  if (answer.has_agent()) out.agent = answer.agent();
  if (answer.has_path()) {
    out.path = FromWire(answer.path(), answer.revision());
  } else {
    out.path = ReadError(answer.error());
  }
  return out;
}

void Write(const PathBlocked& blocked, v1::TickEvent& event) {
  v1::PathBlocked& out = *event.mutable_blocked();
  out.set_id(blocked.id);
  out.set_agent(blocked.agent);
  ToWire(blocked.revision, *out.mutable_revision());
  ToWire(blocked.blockage, *out.mutable_blockage());
}

PathBlocked Read(const v1::PathBlocked& blocked) {
  return {blocked.id(), blocked.agent(), FromWire(blocked.revision()),
          FromWire(blocked.blockage())};
}

void Write(const PathOpened& opened, v1::TickEvent& event) {
  v1::PathOpened& out = *event.mutable_opened();
  out.set_id(opened.id);
  out.set_agent(opened.agent);
  ToWire(opened.revision, *out.mutable_revision());
}

PathOpened Read(const v1::PathOpened& opened) {
  return {opened.id(), opened.agent(), FromWire(opened.revision())};
}

}  // namespace

void ToWire(const PathAsk& ask, v1::PathAsk& out) {
  out.set_id(ask.id);
  ToWire(ask.request, *out.mutable_query());
  if (ask.agent) out.set_agent(*ask.agent);
  out.set_priority(ask.priority);
  out.set_tracking(static_cast<v1::Tracking>(ask.tracking));
}

absl::Status FromWire(const v1::PathAsk& ask, PathAsk& out) {
  out.id = ask.id();
  if (ask.has_agent()) out.agent = ask.agent();
  out.priority = ask.priority();
  if (!v1::Tracking_IsValid(ask.tracking())) {
    return Missing("a kind of tracking that this server knows");
  }
  out.tracking = static_cast<Tracking>(ask.tracking());
  AIRLANE_ASSIGN_OR_RETURN(out.request, FromWire(ask.query()));
  return absl::OkStatus();
}

void ToWire(const TickEvent& event, v1::TickEvent& out) {
  std::visit([&](const auto& kind) { Write(kind, out); }, event);
}

std::optional<TickEvent> FromWire(const v1::TickEvent& event) {
  if (event.has_tick()) return Read(event.tick());
  if (event.has_answer()) return Read(event.answer());
  if (event.has_blocked()) return Read(event.blocked());
  if (event.has_opened()) return Read(event.opened());
  return std::nullopt;
}

void ToWire(const Tick& tick, v1::TickRequest& out) {
  out.set_number(tick.number);
  out.set_all_or_nothing(tick.updates.all_or_nothing);
  for (const absl::StatusOr<Edit>& edit : tick.updates.edits) {
    AIRLANE_ASSERT(edit.ok());  // Only a received tick has unreadable edits.
    ToWire(*edit, *out.mutable_updates()->add_updates());
  }
  if (out.has_updates()) out.mutable_updates()->set_id(tick.updates.key);
  out.mutable_cancel()->Assign(tick.cancel.begin(), tick.cancel.end());
  out.mutable_release()->Assign(tick.release.begin(), tick.release.end());
  for (const TrackedPath& path : tick.track) {
    v1::TrackedPath& each = *out.add_track();
    each.set_blocked(path.blocked);
    each.set_unreachable(path.unreachable);
    ToWire(path.ask, *each.mutable_request());
    ToWire(path.points, *each.mutable_points());
  }
  for (const AgentPosition& report : tick.positions) {
    v1::AgentPosition& each = *out.add_positions();
    each.set_agent(report.agent);
    ToWire(report.position, *each.mutable_position());
    if (report.velocity != Vec3(0))
      ToWire(report.velocity, *each.mutable_velocity());
  }
  for (const PathAsk& ask : tick.asks) ToWire(ask, *out.add_requests());
}

absl::StatusOr<Tick> FromWire(const v1::TickRequest& message, uint64_t sender) {
  const int items = message.cancel_size() + message.release_size() +
                    message.positions_size() + message.track_size() +
                    message.requests_size();
  if (std::cmp_greater(items, limits::kItemsPerTick)) {
    return absl::InvalidArgumentError(absl::StrCat("a tick may hold at most ",
                                                   limits::kItemsPerTick,
                                                   " items, but has ", items));
  }
  Tick tick{.number = message.number(),
            .updates = {.all_or_nothing = message.all_or_nothing(),
                        .key = KeyOf(message.updates()),
                        .order = {sender, message.number()}},
            .min_revision = FromWire(message.min_revision()),
            .cancel = {message.cancel().begin(), message.cancel().end()},
            .release = {message.release().begin(), message.release().end()}};
  for (const v1::Update& update : message.updates().updates()) {
    tick.updates.edits.push_back(FromWire(update));
  }
  for (const v1::AgentPosition& each : message.positions()) {
    tick.positions.push_back(
        {each.agent(),
         each.has_position() ? FromWire(each.position()) : Vec3(NAN),
         FromWire(each.velocity())});
  }
  const auto read = [&](const v1::PathAsk& wire, PathAsk& ask) {
    const absl::Status status = FromWire(wire, ask);
    if (!status.ok()) tick.unreadable.emplace_back(ask, status);
    return status.ok();
  };
  for (const v1::TrackedPath& each : message.track()) {
    if (PathAsk ask; read(each.request(), ask)) {
      tick.track.push_back({std::move(ask), FromWire(each.points()),
                            each.blocked(), each.unreachable()});
    }
  }
  for (const v1::PathAsk& each : message.requests()) {
    if (PathAsk ask; read(each, ask)) tick.asks.push_back(std::move(ask));
  }
  return tick;
}

}  // namespace airlane
