// Private to the SDK.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "airlane/v1/ticks.pb.h"
#include "client/sdk/game_loop.h"

namespace airlane {

PathAnswer Cancelled(const PathAsk& ask);

// What a link has asked of its world and what has come of it: all that a new
// stream needs to carry on where the last one broke. One thread at a time.
class TickLedger {
 public:
  explicit TickLedger(std::string world);

  uint64_t Flush(TickWork work);
  std::vector<GameEvent> TakeEvents() { return std::exchange(events_, {}); }
  bool settled() const { return unanswered_.empty() && unconfirmed_.empty(); }

  // A stream's life: it opens, sends and receives, and is lost.
  void Open();
  std::optional<v1::TickRequest> NextMessage();
  void Receive(const v1::TickResponse& response);
  void Lose(const absl::Status& status);

  // The latest that it has been told of.
  const Revision& seen() const { return seen_; }

  // The same for all of its streams, so that a late batch on an old one is
  // refused.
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

  struct Flight {
    PathAsk ask;  // Its start follows the agent.
    std::vector<Vec3> points;
    bool blocked = false;  // And waiting for its repath.
  };

  void Record(const TickWork& work);
  absl::Status CheckRoom(const TickWork& work, size_t bytes) const;

  // Leaves only what the work cancels and releases.
  void Refuse(TickWork& work, const absl::Status& why);
  void Send(v1::TickRequest message);

  // With no stream, answers the requests that a server would not search for.
  void SettleStale();
  void RestoreFlights();

  void Take(TickDone done);
  void Take(PathAnswer answer);
  void Take(PathBlocked blocked);
  void Take(PathOpened opened);
  void Replace(AgentId agent, PathAsk ask, const Path& path);

  const std::string world_;
  const uint64_t sender_;  // Batch ids count up from it.
  State state_ = State::kClosed;
  uint64_t ticks_ = 0;
  Revision seen_;
  std::optional<absl::StatusCode> told_loss_;
  std::chrono::steady_clock::time_point last_sent_;

  std::deque<v1::TickRequest> unsent_;
  absl::btree_map<uint64_t, v1::TickRequest> unconfirmed_;  // Only the updates.
  size_t backlog_bytes_ = 0;                                // Of those two.
  absl::btree_map<RequestId, Asked> unanswered_;
  absl::flat_hash_map<AgentId, Flight> flights_;
  absl::flat_hash_map<AgentId, PathAsk> unreachable_;  // Until a route opens.
  std::vector<GameEvent> events_;
};

}  // namespace airlane
