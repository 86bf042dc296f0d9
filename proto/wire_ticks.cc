#include "proto/wire_ticks.h"

#include "engine/base/invariant.h"
#include "engine/base/limits.h"

namespace airlane {

void ToWire(const Tick& tick, v1::TickRequest& out) {
  out.set_number(tick.number);
  out.set_all_or_nothing(tick.updates.all_or_nothing);
  for (const absl::StatusOr<Edit>& edit : tick.updates.edits) {
    AIRLANE_ASSERT(edit.ok());  // Only a received tick has unreadable edits.
    ToWire(*edit, *out.mutable_updates()->add_updates());
  }
  if (out.has_updates()) out.mutable_updates()->set_id(tick.updates.key);
  ToWire(tick.cancel, *out.mutable_cancel());
  ToWire(tick.release, *out.mutable_release());
  ToWire(tick.track, *out.mutable_track());
  ToWire(tick.positions, *out.mutable_positions());
  ToWire(tick.asks, *out.mutable_requests());
  if (!tick.agents) return;
  ToWire(tick.agents->commands, *out.mutable_agents()->mutable_commands());
  out.mutable_agents()->set_step_seconds(tick.agents->step_seconds);
  out.mutable_agents()->set_delay(tick.agents->delay);
}

absl::StatusOr<Tick> TryFromWire(const v1::TickRequest& message,
                                 uint64_t sender) {
  const int items = message.cancel_size() + message.release_size() +
                    message.positions_size() + message.track_size() +
                    message.requests_size() + message.agents().commands_size();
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
            .release = {message.release().begin(), message.release().end()},
            .positions = FromWire(message.positions())};
  for (const v1::Update& update : message.updates().updates()) {
    tick.updates.edits.push_back(TryFromWire(update));
  }
  // A request that cannot be read is kept, so that the error can go back with
  // its id.
  for (const v1::TrackedPath& each : message.track()) {
    absl::Status error;
    FromWire(each, tick.track.emplace_back(), error);
    if (error.ok()) continue;
    tick.unreadable.emplace_back(std::move(tick.track.back().ask), error);
    tick.track.pop_back();
  }
  for (const v1::PathAsk& each : message.requests()) {
    absl::Status error;
    FromWire(each, tick.asks.emplace_back(), error);
    if (error.ok()) continue;
    tick.unreadable.emplace_back(std::move(tick.asks.back()), error);
    tick.asks.pop_back();
  }
  if (!message.has_agents()) return tick;
  AgentWork& work = tick.agents.emplace(
      AgentWork{.step_seconds = message.agents().step_seconds(),
                .delay = message.agents().delay()});
  for (const v1::AgentCommand& each : message.agents().commands()) {
    absl::Status error;
    FromWire(each, work.commands.emplace_back(), error);
    if (!error.ok()) work.unreadable.emplace(work.commands.size() - 1, error);
  }
  return tick;
}

}  // namespace airlane
