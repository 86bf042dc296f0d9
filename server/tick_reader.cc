#include "server/tick_reader.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "proto/wire.h"

namespace airlane {

absl::StatusOr<Tick> ReadTick(const v1::TickRequest& message, uint64_t sender) {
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
