#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "engine/flight/tick.h"
#include "engine/runtime/observer.h"
#include "engine/runtime/scheduling/executor.h"
#include "engine/runtime/scheduling/worker_pool.h"
#include "engine/search/planning/planner.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The path requests of one stream, from their arrival to their outcome. It
// applies ticks.proto's rules for a request that supersedes its agent's earlier
// one. One thread at a time.
class TickSearches {
 public:
  struct Request {
    PathAsk ask;
    absl::StatusOr<RequestPlan> plan;  // Of `ask.request`.
    SnapshotPtr snapshot;              // The revision to search.
    bool repath = false;
    Instant arrived = Instant::clock::now();  // When its tick was read.
  };

  struct Outcome {
    Request request;
    absl::StatusOr<Path> path;
  };

  // The pool and the observer must outlast its searches. `wake` is called, on
  // any thread, when there is reason to call Collect().
  TickSearches(uint64_t world, WorkerPool& pool, Executor& executor,
               Observer& observer, std::function<void()> wake,
               Planner::Cause cause = Planner::Cause::kNamed);

  // Stops every search.
  ~TickSearches();

  // Each request gets one outcome. They are queued by priority, and then by how
  // often their agent has been refused.
  void Start(std::vector<Request> requests);

  // Starts a search that the game did not ask for. The agent must not be busy.
  // The search gets no outcome if it is superseded or cancelled. Returns false
  // if the queue has no room; `wake` is then called when it may have.
  bool StartRepath(const PathAsk& ask, SnapshotPtr snapshot);

  void Cancel(RequestId id);
  void Release(AgentId agent);

  std::vector<Outcome> Collect();

  bool IsBusy(AgentId agent) const { return agents_.contains(agent); }
  bool idle() const { return by_id_.empty() && agents_.empty(); }

 private:
  class Mailbox;
  class Search;
  using SearchPtr = std::shared_ptr<Search>;

  using Order = std::pair<int32_t, uint64_t>;  // The least urgent is first.

  struct Agent {
    SearchPtr current;
    SearchPtr next{};  // Waits for `current`, which is allowed to finish so
                       // that the agent gets some answer.
  };

  void Start(Request request);
  void Supersede(Agent& agent, SearchPtr search);
  absl::Status Submit(const SearchPtr& search, WorkerPool::Claim claim,
                      uint64_t place = 0);

  // Refuses a waiting search of a lower priority, and returns whether there was
  // one.
  bool EvictLessUrgent(int32_t priority, const absl::Status& why);
  void NoteRefusal(const PathAsk& ask);

  // Takes a search off the queue, and returns whether it was still there.
  bool Recall(Search& search);

  // Gives a search its outcome, once and for all.
  void Settle(Search& search, absl::StatusOr<Path> path);

  // Settles the search, and starts its agent's next one, if any.
  void Retire(const SearchPtr& search, absl::StatusOr<Path> path);
  void Abandon(const SearchPtr& search);
  void RetireFinished();

  const uint64_t world_;
  WorkerPool& pool_;
  Observer& observer_;
  const Planner::Cause cause_;
  const size_t most_repaths_;
  size_t repaths_ = 0;  // The repaths that are under way.
  const std::shared_ptr<Mailbox> mailbox_;

  absl::flat_hash_map<RequestId, SearchPtr> by_id_;  // All but the repaths.
  absl::flat_hash_map<AgentId, Agent>
      agents_;  // The agents that have a search.
  absl::flat_hash_map<AgentId, uint32_t>
      refusals_;  // Since the agent's last accepted request.
  absl::btree_map<Order, SearchPtr>
      submitted_;  // In the pool, and without an outcome.
  std::vector<Outcome> outcomes_;
};

}  // namespace airlane
