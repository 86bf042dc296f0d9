#include "client/sdk/tick_ledger.h"

#include <algorithm>
#include <random>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/flight/progress.h"
#include "engine/geometry/checks.h"
#include "proto/headers.h"
#include "proto/wire.h"

namespace airlane {
namespace {

// What may wait for a server that is away or slow, before ticks are refused.
constexpr size_t kMostBacklogBytes = size_t{64} << 20;
constexpr size_t kMostUnanswered = 250'000;

constexpr size_t kPositionsPerMessage = 8192;

// An empty tick is sent this often, to keep the lease.
constexpr std::chrono::milliseconds kHeartbeat(100);

uint64_t RandomId() {
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>(1, uint64_t{1} << 63)(entropy);
}

v1::TickRequest MessageOf(const TickWork& work, uint64_t number,
                          uint64_t batch_id) {
  v1::TickRequest message;
  message.set_number(number);
  message.set_all_or_nothing(work.all_or_nothing);
  for (const Edit& edit : work.edits) {
    ToWire(edit, *message.mutable_updates()->add_updates());
  }
  if (message.has_updates()) message.mutable_updates()->set_id(batch_id);
  message.mutable_cancel()->Assign(work.cancel.begin(), work.cancel.end());
  message.mutable_release()->Assign(work.release.begin(), work.release.end());
  for (const AgentPosition& report : work.positions) {
    v1::AgentPosition& out = *message.add_positions();
    out.set_agent(report.agent);
    ToWire(report.position, *out.mutable_position());
    if (report.velocity != Vec3(0)) {
      ToWire(report.velocity, *out.mutable_velocity());
    }
  }
  for (const PathAsk& ask : work.asks) ToWire(ask, *message.add_requests());
  return message;
}

size_t ItemsIn(const TickWork& work) {
  return work.cancel.size() + work.release.size() + work.positions.size() +
         work.asks.size();
}

}  // namespace

PathAnswer Cancelled(const PathAsk& ask) {
  return {
      ask.id, ask.agent, {}, absl::CancelledError("the request was cancelled")};
}

TickLedger::TickLedger(std::string world)
    : world_(std::move(world)), sender_(RandomId()) {}

uint64_t TickLedger::Flush(TickWork work) {
  const uint64_t number = ++ticks_;
  const bool empty = work.edits.empty() && ItemsIn(work) == 0;
  if (empty && (!unsent_.empty() ||
                std::chrono::steady_clock::now() < last_sent_ + kHeartbeat)) {
    return number;
  }
  // Positions are the bulk of a large game's tick, and need not go in one
  // piece.
  while (work.positions.size() > kPositionsPerMessage) {
    const auto end = work.positions.begin() + kPositionsPerMessage;
    const TickWork part{.positions = {work.positions.begin(), end}};
    work.positions.erase(work.positions.begin(), end);
    Record(part);
    if (state_ != State::kClosed && backlog_bytes_ <= kMostBacklogBytes) {
      Send(MessageOf(part, 0, 0));
    }
  }
  v1::TickRequest message = MessageOf(work, number, sender_ + number);
  if (const absl::Status status = CheckRoom(work, message.ByteSizeLong());
      !status.ok()) {
    Refuse(work, status);
    message = MessageOf(work, number, 0);
  }
  Record(work);
  if (message.has_updates()) {
    v1::TickRequest& kept = unconfirmed_[number];
    *kept.mutable_updates() = message.updates();
    kept.set_all_or_nothing(work.all_or_nothing);
    backlog_bytes_ += kept.ByteSizeLong();
  }
  if (state_ == State::kClosed) {
    SettleStale();
  } else {
    Send(std::move(message));
  }
  return number;
}

absl::Status TickLedger::CheckRoom(const TickWork& work, size_t bytes) const {
  if (bytes > limits::kMessageBytes || ItemsIn(work) > limits::kItemsPerTick) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a tick may have at most ", limits::kMessageBytes, " bytes and ",
        limits::kItemsPerTick, " items, but this has ", bytes, " and ",
        ItemsIn(work), "; flush more often"));
  }
  if (backlog_bytes_ > kMostBacklogBytes ||
      unanswered_.size() > kMostUnanswered) {
    return absl::ResourceExhaustedError(
        "too many earlier ticks are waiting for the server");
  }
  return absl::OkStatus();
}

void TickLedger::Refuse(TickWork& work, const absl::Status& why) {
  events_.emplace_back(TickDone{ticks_, {}, why, work.edits.empty()});
  for (const PathAsk& ask : work.asks) {
    events_.emplace_back(
        PathAnswer{ask.id,
                   ask.agent,
                   {},
                   absl::AbortedError(
                       absl::StrCat("its tick was refused: ", why.message()))});
  }
  work = {.cancel = std::move(work.cancel), .release = std::move(work.release)};
}

void TickLedger::Record(const TickWork& work) {
  for (const RequestId id : work.cancel) {
    const auto asked = unanswered_.find(id);
    if (asked != unanswered_.end()) asked->second.cancelled = true;
  }
  if (!work.release.empty()) {
    const absl::flat_hash_set<AgentId> gone(work.release.begin(),
                                            work.release.end());
    for (const AgentId agent : gone) {
      flights_.erase(agent);
      unreachable_.erase(agent);
    }
    for (auto& [id, asked] : unanswered_) {
      if (asked.ask.agent && gone.contains(*asked.ask.agent)) {
        asked.cancelled = asked.released = true;
      }
    }
  }
  for (const AgentPosition& report : work.positions) {
    if (!CheckPoint("", report.position).ok() ||
        !CheckPoint("", report.velocity).ok()) {
      continue;
    }
    if (const auto found = flights_.find(report.agent);
        found != flights_.end()) {
      ResumeFrom(report, found->second.points, found->second.ask.request);
    }
    if (const auto found = unreachable_.find(report.agent);
        found != unreachable_.end()) {
      ResumeFrom(report, {}, found->second.request);
    }
  }
  for (const PathAsk& ask : work.asks) unanswered_[ask.id] = {ask, ticks_};
}

void TickLedger::SettleStale() {
  absl::flat_hash_map<AgentId, RequestId> latest;
  for (const auto& [id, asked] : unanswered_) {
    if (asked.ask.agent) latest[*asked.ask.agent] = id;
  }
  absl::erase_if(unanswered_, [&](const auto& entry) {
    const PathAsk& ask = entry.second.ask;
    const bool superseded = ask.agent && latest.at(*ask.agent) != ask.id;
    if (!superseded && !entry.second.cancelled) return false;
    events_.emplace_back(
        entry.second.cancelled
            ? Cancelled(ask)
            : PathAnswer{ask.id, ask.agent, {}, SupersededPath()});
    return true;
  });
}

void TickLedger::Open() {
  state_ = State::kOpen;
  v1::TickRequest greeting;
  greeting.set_world(world_);
  Send(std::move(greeting));
  RestoreFlights();

  // Each request goes with its own tick, so that it sees those updates.
  absl::btree_map<uint64_t, v1::TickRequest> ticks = unconfirmed_;
  for (const auto& [id, asked] : unanswered_) {
    ToWire(asked.ask, *ticks[asked.tick].add_requests());
  }
  for (auto& [number, message] : ticks) {
    message.set_number(number);
    Send(std::move(message));
  }
}

void TickLedger::RestoreFlights() {
  v1::TickRequest message;
  size_t bytes = 0;
  const auto add = [&](const Flight& flight, bool unreachable) {
    v1::TrackedPath& out = *message.add_track();
    out.set_blocked(flight.blocked);
    out.set_unreachable(unreachable);
    ToWire(flight.ask, *out.mutable_request());
    ToWire(flight.points, *out.mutable_points());
    bytes += out.ByteSizeLong();
    if (bytes < limits::kMessageBytes / 4) return;
    Send(std::exchange(message, {}));
    bytes = 0;
  };
  for (const auto& [agent, flight] : flights_) add(flight, false);
  for (const auto& [agent, ask] : unreachable_) add({ask, {}}, true);
  if (bytes > 0) Send(std::move(message));
}

void TickLedger::Send(v1::TickRequest message) {
  last_sent_ = std::chrono::steady_clock::now();
  backlog_bytes_ += message.ByteSizeLong();
  unsent_.push_back(std::move(message));
}

std::optional<v1::TickRequest> TickLedger::NextMessage() {
  if (unsent_.empty()) return std::nullopt;
  v1::TickRequest message = std::move(unsent_.front());
  unsent_.pop_front();
  backlog_bytes_ -= message.ByteSizeLong();
  return message;
}

void TickLedger::Lose(const absl::Status& status) {
  state_ = State::kClosed;
  if (absl::IsDataLoss(status) && seen_.epoch != 0) {
    seen_ = headers::kLostRevision;
  }
  while (NextMessage()) {
  }
  if (std::exchange(told_loss_, status.code()) != status.code()) {
    events_.emplace_back(Disconnected{status});
  }
  SettleStale();
}

void TickLedger::Receive(const v1::TickResponse& response) {
  for (const v1::TickEvent& wire : response.events()) {
    if (std::optional<TickEvent> event = FromWire(wire)) {
      std::visit([this](auto& kind) { Take(std::move(kind)); }, *event);
    }
  }
}

void TickLedger::Take(TickDone done) {
  if (std::exchange(state_, State::kConnected) != State::kConnected) {
    events_.emplace_back(Connected{
        done.revision, seen_.epoch != 0 && seen_.epoch != done.revision.epoch});
    told_loss_.reset();
  }
  seen_ = done.revision;
  const auto batch = unconfirmed_.extract(done.number);
  if (batch) backlog_bytes_ -= batch.mapped().ByteSizeLong();
  if (batch || !done.status.ok()) events_.emplace_back(std::move(done));
}

void TickLedger::Take(PathAnswer answer) {
  const auto flight =
      answer.agent ? flights_.find(*answer.agent) : flights_.end();
  const bool about_flight =
      flight != flights_.end() && flight->second.ask.id == answer.id;
  Asked asked;
  if (auto entry = answer.repath ? decltype(unanswered_)::node_type()
                                 : unanswered_.extract(answer.id)) {
    asked = std::move(entry.mapped());
  } else if (about_flight) {
    asked.ask = std::move(flight->second.ask);
    flights_.erase(flight);
  } else {
    return;  // A repath for an agent that has been released.
  }

  if (answer.agent && answer.path.ok() && !asked.released) {
    Replace(*answer.agent, std::move(asked.ask), *answer.path);
  }
  events_.emplace_back(std::move(answer));
}

// As on the server, only a path replaces a path, but any search ends the wait
// for a repath.
void TickLedger::Replace(AgentId agent, PathAsk ask, const Path& path) {
  const std::vector<Vec3>& points = path.points;
  unreachable_.erase(agent);
  if (IsHeldByBarrier(path) && ask.tracking != Tracking::kNone) {
    unreachable_[agent] = ask;
  }
  if (const auto old = flights_.find(agent);
      old != flights_.end() && (!points.empty() || old->second.blocked)) {
    flights_.erase(old);
  }
  if (!points.empty() && ask.tracking != Tracking::kNone) {
    flights_[agent] = {std::move(ask), points};
  }
}

void TickLedger::Take(PathBlocked blocked) {
  const auto flight = flights_.find(blocked.agent);
  if (flight == flights_.end() || flight->second.ask.id != blocked.id) return;
  if (flight->second.ask.tracking == Tracking::kRepath) {
    flight->second.blocked = true;
  } else {
    flights_.erase(flight);
  }
  events_.emplace_back(std::move(blocked));
}

void TickLedger::Take(PathOpened opened) {
  std::optional<PathAsk> ask;
  if (const auto waiting = unreachable_.find(opened.agent);
      waiting != unreachable_.end() && waiting->second.id == opened.id) {
    ask = std::move(unreachable_.extract(waiting).mapped());
  } else if (const auto flight = flights_.find(opened.agent);
             flight != flights_.end() && flight->second.ask.id == opened.id) {
    ask = flight->second.ask;
  }
  if (!ask) return;
  if (ask->tracking == Tracking::kRepath) {
    flights_[opened.agent] = {*std::move(ask), {}, /*blocked=*/true};
  }
  events_.emplace_back(opened);
}

}  // namespace airlane
