#include "client/sdk/tick_ledger.h"

#include <algorithm>
#include <random>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/flight/progress.h"
#include "engine/geometry/checks.h"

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

size_t ItemsIn(const Tick& tick) {
  return tick.cancel.size() + tick.release.size() + tick.positions.size() +
         tick.asks.size();
}

}  // namespace

PathAnswer Cancelled(const PathAsk& ask) {
  return {
      ask.id, ask.agent, {}, absl::CancelledError("the request was cancelled")};
}

TickLedger::TickLedger(Encoder encode) : encode_(encode), sender_(RandomId()) {}

uint64_t TickLedger::Flush(TickWork work) {
  Tick tick{.number = ++ticks_,
            .updates = {{std::move_iterator(work.edits.begin()),
                         std::move_iterator(work.edits.end())},
                        work.all_or_nothing,
                        sender_ + ticks_},
            .cancel = std::move(work.cancel),
            .release = std::move(work.release),
            .positions = std::move(work.positions),
            .asks = std::move(work.asks)};
  if (work.step_seconds != 0) {
    tick.agents = {.step_seconds = work.step_seconds,
                   .delay = work.agent_delay};
  }
  const bool empty = tick.updates.edits.empty() && ItemsIn(tick) == 0 &&
                     !tick.agents && work.agent_commands.empty();
  if (empty && (!unsent_.empty() ||
                std::chrono::steady_clock::now() < last_sent_ + kHeartbeat)) {
    return ticks_;
  }
  // Positions are the bulk of a large game's tick, and need not go in one
  // piece.
  while (tick.positions.size() > kPositionsPerMessage) {
    const auto end = tick.positions.begin() + kPositionsPerMessage;
    const Tick part{.positions = {tick.positions.begin(), end}};
    tick.positions.erase(tick.positions.begin(), end);
    Record(part);
    if (state_ != State::kClosed && backlog_bytes_ <= kMostBacklogBytes) {
      Send(encode_(part));
    }
  }
  Message message = encode_(tick);
  if (const absl::Status status = CheckRoom(tick, message.bytes);
      !status.ok()) {
    Refuse(tick, status);
    message = encode_(tick);
  } else {
    // Commands go first, in messages of their own.
    for (AgentWork& part :
         Split({std::move(work.agent_commands), 0, work.agent_delay})) {
      if (state_ != State::kClosed) Send(encode_({.agents = part}));
      roster_.Add({ticks_, std::move(part)});
    }
    if (tick.agents) roster_.Add({ticks_, *tick.agents});
  }
  Record(tick);
  if (!tick.updates.edits.empty()) {
    Tick kept{.updates = std::move(tick.updates)};
    const size_t bytes = encode_(kept).bytes;
    unconfirmed_[ticks_] = {std::move(kept.updates), bytes};
    backlog_bytes_ += bytes;
  }
  if (state_ == State::kClosed) {
    SettleStale();
    // Before the first connection, every step is kept, so that a game's start
    // does not depend on timing.
    if (told_loss_) roster_.DropOldSteps();
  } else {
    Send(std::move(message));
  }
  return ticks_;
}

std::vector<AgentWork> TickLedger::Split(AgentWork work) {
  std::vector<AgentCommand>& commands = work.commands;
  if (commands.empty()) return {};
  if (commands.size() <= kPositionsPerMessage &&
      encode_({.agents = work}).bytes <= limits::kMessageBytes / 2) {
    return {std::move(work)};
  }
  if (commands.size() == 1) {
    roster_.Refuse(commands[0], "the command is too large to send");
    return {};
  }
  const auto middle = commands.begin() + std::ssize(commands) / 2;
  std::vector<AgentWork> parts =
      Split({{commands.begin(), middle}, 0, work.delay});
  for (AgentWork& part : Split({{middle, commands.end()}, 0, work.delay})) {
    parts.push_back(std::move(part));
  }
  return parts;
}

absl::Status TickLedger::CheckRoom(const Tick& tick, size_t bytes) const {
  if (bytes > limits::kMessageBytes || ItemsIn(tick) > limits::kItemsPerTick) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a tick may have at most ", limits::kMessageBytes, " bytes and ",
        limits::kItemsPerTick, " items, but this has ", bytes, " and ",
        ItemsIn(tick), "; flush more often"));
  }
  if (backlog_bytes_ > kMostBacklogBytes ||
      unanswered_.size() > kMostUnanswered) {
    return absl::ResourceExhaustedError(
        "too many earlier ticks are waiting for the server");
  }
  return absl::OkStatus();
}

void TickLedger::Refuse(Tick& tick, const absl::Status& why) {
  events_.emplace_back(TickDone{ticks_, {}, why, tick.updates.edits.empty()});
  for (const PathAsk& ask : tick.asks) {
    events_.emplace_back(
        PathAnswer{ask.id,
                   ask.agent,
                   {},
                   absl::AbortedError(
                       absl::StrCat("its tick was refused: ", why.message()))});
  }
  tick = {.number = tick.number,
          .cancel = std::move(tick.cancel),
          .release = std::move(tick.release)};
}

void TickLedger::Record(const Tick& tick) {
  for (const RequestId id : tick.cancel) {
    const auto asked = unanswered_.find(id);
    if (asked != unanswered_.end()) asked->second.cancelled = true;
  }
  if (!tick.release.empty()) {
    const absl::flat_hash_set<AgentId> gone(tick.release.begin(),
                                            tick.release.end());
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
  for (const AgentPosition& report : tick.positions) {
    if (!CheckPoint("", report.position).ok() ||
        !CheckPoint("", report.velocity).ok()) {
      continue;
    }
    if (const auto found = flights_.find(report.agent);
        found != flights_.end()) {
      ResumeFrom(report, found->second.points, found->second.ask.request,
                 found->second.times);
    }
    if (const auto found = unreachable_.find(report.agent);
        found != unreachable_.end()) {
      ResumeFrom(report, {}, found->second.request);
    }
  }
  for (const PathAsk& ask : tick.asks) unanswered_[ask.id] = {ask, ticks_};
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
  Send(encode_({}));  // Its TickDone tells that the stream is connected.
  RestoreFlights();

  // Each request goes with its own tick, so that it sees those updates.
  absl::btree_map<uint64_t, Tick> ticks;
  for (const auto& [number, kept] : unconfirmed_) {
    ticks[number].updates = kept.updates;
  }
  for (const auto& [id, asked] : unanswered_) {
    ticks[asked.tick].asks.push_back(asked.ask);
  }
  roster_.QueueRestore(
      [this](AgentWork work) { return Split(std::move(work)); });
  for (const auto& [number, work] : roster_.pending()) ticks[number];
  auto agents = roster_.pending().begin();
  for (auto& [number, tick] : ticks) {
    tick.number = number;
    for (; agents != roster_.pending().end() && agents->tick == number;
         ++agents) {
      if (agents->work.commands.empty()) {
        tick.agents = agents->work;
      } else {
        Send(encode_({.agents = agents->work}));
      }
    }
    Send(encode_(tick));
  }
}

void TickLedger::RestoreFlights() {
  Tick tick;
  size_t bytes = 0;
  const auto add = [&](const TrackedPath& path) {
    tick.track.push_back(path);
    bytes += encode_({.track = {path}}).bytes;
    if (bytes < limits::kMessageBytes / 4) return;
    Send(encode_(std::exchange(tick, {})));
    bytes = 0;
  };
  for (const auto& [agent, flight] : flights_) {
    add({flight.ask, flight.points, flight.blocked, false, flight.links,
         flight.times});
  }
  for (const auto& [agent, ask] : unreachable_) {
    add({.ask = ask, .points = {}, .unreachable = true});
  }
  if (!tick.track.empty()) Send(encode_(tick));
}

void TickLedger::Send(Message message) {
  last_sent_ = std::chrono::steady_clock::now();
  backlog_bytes_ += message.bytes;
  unsent_.push_back(std::move(message));
}

std::optional<TickLedger::Message> TickLedger::NextMessage() {
  if (unsent_.empty()) return std::nullopt;
  Message message = std::move(unsent_.front());
  unsent_.pop_front();
  backlog_bytes_ -= message.bytes;
  return message;
}

void TickLedger::Lose(const absl::Status& status) {
  state_ = State::kClosed;
  if (absl::IsDataLoss(status) && seen_.epoch != 0) {
    seen_ = kLostRevision;
  }
  while (NextMessage()) {
  }
  if (std::exchange(told_loss_, status.code()) != status.code()) {
    events_.emplace_back(Disconnected{status});
  }
  SettleStale();
}

void TickLedger::Receive(TickEvent event) {
  std::visit([this](auto& kind) { Take(std::move(kind)); }, event);
}

void TickLedger::Take(TickDone done) {
  if (std::exchange(state_, State::kConnected) != State::kConnected) {
    events_.emplace_back(Connected{
        done.revision, seen_.epoch != 0 && seen_.epoch != done.revision.epoch});
    told_loss_.reset();
  }
  seen_ = done.revision;
  if (std::optional<AgentReport> report =
          std::exchange(done.agents, std::nullopt)) {
    report->tick = done.number;
    roster_.Confirm(*std::move(report));
  }
  const auto batch = unconfirmed_.extract(done.number);
  if (batch) backlog_bytes_ -= batch.mapped().bytes;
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
    flights_[agent] = {std::move(ask), points, false, path.links, path.times};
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
