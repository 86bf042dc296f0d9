// Private to the SDK.
#pragma once

#include <any>
#include <chrono>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "client/sdk/agent_roster.h"
#include "client/sdk/game_loop.h"
#include "engine/runtime/ticks/tick_request.h"

namespace airlane {

PathAnswer Cancelled(const PathAsk& ask);

// Records what a WorldLink has sent and what has been answered, so that a new
// stream can carry on where a broken one stopped. One thread at a time.
class TickLedger {
 public:
  // A tick in the form in which its back end sends it.
  struct Message {
    size_t bytes = 0;
    std::any content;
  };
  using Encoder = Message (*)(const Tick&);

  explicit TickLedger(Encoder encode);

  uint64_t Flush(TickWork work);
  std::vector<GameEvent> TakeEvents() { return std::exchange(events_, {}); }
  std::vector<AgentReport> TakeAgentReports(
      std::span<const AgentCommand> unflushed) {
    return roster_.Poll(unflushed);
  }
  bool settled() const {
    return unanswered_.empty() && unconfirmed_.empty() &&
           roster_.pending().empty();
  }

  // A stream's life: it opens, sends and receives, and is lost.
  void Open();
  std::optional<Message> NextMessage();
  void Receive(TickEvent event);
  void Lose(const absl::Status& status);

  // The latest revision that the world has reported.
  const Revision& seen() const { return seen_; }

  // An id that all of the link's streams share, so that the server can refuse a
  // late batch from an old stream.
  uint64_t sender() const { return sender_; }

  // Whether the present stream has been answered.
  bool connected() const { return state_ == State::kConnected; }

 private:
  enum class State { kClosed, kOpen, kConnected };

  struct Asked {
    PathAsk ask;
    uint64_t tick = 0;
    bool cancelled = false;
    bool released = false;
  };

  // Updates that the world has not yet said it has applied.
  struct Unconfirmed {
    TickUpdates updates;
    size_t bytes = 0;
  };

  struct Flight {
    PathAsk ask;  // Its start is updated to where the agent is.
    std::vector<Vec3> points;
    bool blocked = false;  // The path is blocked, and its repath has not come.
    std::vector<PathLink> links{};
    std::vector<double> times{};
  };

  void Record(const Tick& tick);
  absl::Status CheckRoom(const Tick& tick, size_t bytes) const;

  // Leaves only what the tick cancels and releases.
  void Refuse(Tick& tick, const absl::Status& why);
  void Send(Message message);

  // Cuts commands into parts that each fit in a message. It refuses a command
  // that is too large by itself.
  std::vector<AgentWork> Split(AgentWork work);

  // With no stream, answers the requests that a server would not search for.
  void SettleStale();
  void RestoreFlights();

  void Take(TickDone done);
  void Take(PathAnswer answer);
  void Take(PathBlocked blocked);
  void Take(PathOpened opened);
  void Replace(AgentId agent, PathAsk ask, const Path& path);

  const Encoder encode_;
  const uint64_t sender_;  // Batch ids count up from this too.
  State state_ = State::kClosed;
  uint64_t ticks_ = 0;
  Revision seen_;
  std::optional<absl::StatusCode> told_loss_;
  std::chrono::steady_clock::time_point last_sent_;

  std::deque<Message> unsent_;
  absl::btree_map<uint64_t, Unconfirmed> unconfirmed_;  // By tick.
  size_t backlog_bytes_ = 0;                            // Of those two.
  absl::btree_map<RequestId, Asked> unanswered_;
  absl::flat_hash_map<AgentId, Flight> flights_;
  absl::flat_hash_map<AgentId, PathAsk> unreachable_;  // Until a route opens.
  AgentRoster roster_;
  std::vector<GameEvent> events_;
};

}  // namespace airlane
