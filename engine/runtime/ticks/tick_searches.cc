#include "engine/runtime/ticks/tick_searches.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/invariant.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

using Claim = WorkerPool::Claim;

// A message costs about as much as a search, so finished searches wait a moment
// to be sent together, unless they are many or there are no more to come.
constexpr std::chrono::milliseconds kBatchDelay(2);
constexpr size_t kEnoughToSend = 128;

// A stream may queue this many even when others have used up its world's share.
constexpr int kAllowance = 16;

// A stream's repaths take only this much of the queue at a time, which leaves
// room for the game's own requests.
constexpr size_t kQueueShareOfRepaths = 8;
constexpr size_t kMostRepaths = 1024;

}  // namespace

// Where workers leave finished searches. It may outlast its stream.
class TickSearches::Mailbox {
 public:
  Mailbox(Executor& executor, std::function<void()> wake)
      : executor_(executor), wake_(std::move(wake)) {}

  void Expect(int change) { expected_ += change; }
  // What a new search may claim of the queue.
  Claim claim() const {
    return expected_ < kAllowance ? Claim::kRoom : Claim::kShare;
  }

  void Deliver(SearchPtr search) {
    const std::lock_guard lock(mutex_);
    if (closed_) return;
    finished_.push_back(std::move(search));
    if (--expected_ == 0 || finished_.size() == kEnoughToSend) {
      executor_.Post(wake_);
    } else if (finished_.size() == 1) {
      batch_alarm_ =
          executor_.PostAt(Instant::clock::now() + kBatchDelay, wake_);
    }
  }

  std::vector<SearchPtr> Take(bool close = false) {
    const std::lock_guard lock(mutex_);
    closed_ = close;
    if (!finished_.empty()) executor_.Cancel(batch_alarm_);
    return std::exchange(finished_, {});
  }

 private:
  Executor& executor_;
  const std::function<void()> wake_;
  std::atomic<int> expected_ = 0;

  std::mutex mutex_;
  std::vector<SearchPtr> finished_;
  Executor::Alarm batch_alarm_;
  bool closed_ = false;
};

class TickSearches::Search final : public WorkerPool::Job {
 public:
  Search(Request what, std::shared_ptr<Mailbox> mailbox, Observer& observer,
         Planner::Cause cause)
      : request(std::move(what)),
        mailbox_(std::move(mailbox)),
        observer_(observer),
        cause_(cause) {}

  void Run(size_t /*task*/, WorkerPool::Worker& worker) override {
    observer_.RecordQueueWait(Instant::clock::now() - arrived_);
    path = worker.pathfinder().planner().Find(
        *request.snapshot, request.plan,
        [&] {
          worker.GiveWay();
          return settled.load();
        },
        cause_);
  }

  void Finish() override {
    // The delivery may be the end of this search.
    std::exchange(mailbox_, nullptr)->Deliver(std::move(self));
  }

  Order order() const { return {request.ask.priority, ~place()}; }

  const Request request;
  absl::StatusOr<Path> path;
  SearchPtr self;  // Keeps the search alive while the pool has it.
  std::atomic<bool> settled = false;
  bool follows_a_stop = false;  // Its agent's last running search was stopped.

 private:
  std::shared_ptr<Mailbox> mailbox_;
  Observer& observer_;
  const Planner::Cause cause_;
  const Instant arrived_ = Instant::clock::now();
};

TickSearches::TickSearches(uint64_t world, WorkerPool& pool, Executor& executor,
                           Observer& observer, std::function<void()> wake,
                           Planner::Cause cause)
    : world_(world),
      pool_(pool),
      observer_(observer),
      cause_(cause),
      most_repaths_(std::clamp<size_t>(
          pool.load().capacity / kQueueShareOfRepaths, 1, kMostRepaths)),
      mailbox_(std::make_shared<Mailbox>(executor, std::move(wake))) {}

TickSearches::~TickSearches() {
  for (const auto& [order, search] : submitted_) {
    search->settled = true;
    Recall(*search);
  }
  mailbox_->Take(/*close=*/true);
}

void TickSearches::Start(std::vector<Request> requests) {
  RetireFinished();  // So that no finished search is superseded.
  // All of an agent's requests get the rank of its last one, which keeps them
  // in order.
  absl::flat_hash_map<AgentId, std::pair<int32_t, uint32_t>> ranks;
  for (const Request& request : requests) {
    if (!request.ask.agent) continue;
    const auto refused = refusals_.find(*request.ask.agent);
    ranks[*request.ask.agent] = {
        request.ask.priority, refused == refusals_.end() ? 0 : refused->second};
  }
  const auto rank = [&](const PathAsk& ask) {
    return ask.agent ? ranks.at(*ask.agent) : std::pair(ask.priority, 0U);
  };
  const auto goes_first = [&](const Request& a, const Request& b) {
    return rank(a.ask) > rank(b.ask);
  };
  if (!std::is_sorted(requests.begin(), requests.end(), goes_first)) {
    std::stable_sort(requests.begin(), requests.end(), goes_first);
  }
  for (Request& request : requests) Start(std::move(request));
}

void TickSearches::Start(Request request) {
  const auto search =
      std::make_shared<Search>(std::move(request), mailbox_, observer_, cause_);
  const PathAsk& ask = search->request.ask;
  if (!by_id_.try_emplace(ask.id, search).second) {
    outcomes_.push_back(
        {search->request,
         absl::InvalidArgumentError(absl::StrCat("another request with id ",
                                                 ask.id, " is under way"))});
    return;
  }
  if (ask.agent && IsBusy(*ask.agent)) {
    Supersede(agents_.at(*ask.agent), search);
    return;
  }

  absl::Status status = Submit(search, mailbox_->claim());
  if (!status.ok() && EvictLessUrgent(ask.priority, status)) {
    status = Submit(search, Claim::kKept);
  }
  if (!status.ok()) {
    NoteRefusal(ask);
    Settle(*search, status);
  } else if (ask.agent) {
    agents_[*ask.agent] = {search};
    refusals_.erase(*ask.agent);
  }
}

bool TickSearches::StartRepath(const PathAsk& ask, SnapshotPtr snapshot) {
  if (repaths_ >= most_repaths_) return false;
  auto plan =
      RequestPlan::Parse(snapshot->map(), ask.request, pool_.max_expansions());
  const auto search = std::make_shared<Search>(
      Request{ask, std::move(plan), std::move(snapshot), true}, mailbox_,
      observer_, cause_);
  // If nothing else is under way, nothing would wake the stream to try again,
  // so this search skips the limit.
  if (!Submit(search, submitted_.empty() ? Claim::kKept : mailbox_->claim())
           .ok()) {
    return false;
  }
  ++repaths_;
  agents_[ask.agent.value_or(0)] = {search};
  return true;
}

bool TickSearches::EvictLessUrgent(int32_t priority, const absl::Status& why) {
  for (const auto& [order, search] : submitted_) {
    if (order.first >= priority) break;
    if (!Recall(*search)) continue;
    if (!search->request.repath) NoteRefusal(search->request.ask);
    Retire(SearchPtr(search), why);
    return true;
  }
  return false;
}

void TickSearches::NoteRefusal(const PathAsk& ask) {
  observer_.RecordRefusedRequest();
  if (refusals_.size() >= limits::kTrackedPerStream) refusals_.clear();
  if (ask.agent) ++refusals_[*ask.agent];
}

void TickSearches::Supersede(Agent& agent, SearchPtr search) {
  const auto drop = [&](Search& old) {
    Settle(old, SupersededPath(old.request.snapshot->revision()));
  };
  if (agent.next != nullptr) drop(*std::exchange(agent.next, nullptr));

  Search& current = *agent.current;
  const bool was_waiting = Recall(current);
  if (!was_waiting && current.follows_a_stop) {
    agent.next = std::move(search);
    return;
  }
  drop(current);
  search->follows_a_stop = current.follows_a_stop || !was_waiting;
  Submit(search, Claim::kKept, current.place()).IgnoreError();
  agent.current = std::move(search);
}

absl::Status TickSearches::Submit(const SearchPtr& search, Claim claim,
                                  uint64_t place) {
  search->self = search;
  mailbox_->Expect(1);
  absl::Status status = pool_.Submit(
      *search, 1, {world_, search->request.ask.priority, claim, place});
  if (status.ok()) {
    submitted_[search->order()] = search;
  } else {
    mailbox_->Expect(-1);
    search->self = nullptr;
  }
  return status;
}

bool TickSearches::Recall(Search& search) {
  if (!pool_.Recall(search)) return false;
  mailbox_->Expect(-1);
  search.self = nullptr;
  return true;
}

void TickSearches::Settle(Search& search, absl::StatusOr<Path> path) {
  AIRLANE_ASSERT(!search.settled);
  search.settled = true;  // The search polls this, and stops.
  submitted_.erase(search.order());
  if (search.request.repath) {
    --repaths_;
    if (absl::IsCancelled(path.status()) ||
        (path.ok() && path->status == PathStatus::kSuperseded)) {
      return;
    }
  } else {
    by_id_.erase(search.request.ask.id);
  }
  if (path.ok()) observer_.RecordPath(*path);
  outcomes_.push_back({search.request, std::move(path)});
}

void TickSearches::Retire(const SearchPtr& search, absl::StatusOr<Path> path) {
  Settle(*search, std::move(path));
  const std::optional<AgentId>& id = search->request.ask.agent;
  if (!id) return;
  Agent& agent = agents_.at(*id);
  if (agent.next == search) {
    agent.next = nullptr;
  } else if (agent.next == nullptr) {
    agents_.erase(*id);
  } else {
    // The agent has had its turn. Keeping its place in the queue would starve
    // the agents that were refused.
    const SearchPtr next = std::exchange(agent.next, nullptr);
    agent.current = next;
    const absl::Status status = Submit(next, mailbox_->claim());
    if (!status.ok()) {
      observer_.RecordRefusedRequest();
      Retire(next, status);
    }
  }
}

void TickSearches::RetireFinished() {
  for (const SearchPtr& search : mailbox_->Take()) {
    if (!search->settled) Retire(search, std::move(search->path));
  }
}

void TickSearches::Cancel(RequestId id) {
  if (const auto found = by_id_.find(id); found != by_id_.end()) {
    Abandon(SearchPtr(found->second));
  }
}

void TickSearches::Release(AgentId agent) {
  refusals_.erase(agent);
  while (IsBusy(agent)) {
    const Agent& busy = agents_.at(agent);
    Abandon(SearchPtr(busy.next != nullptr ? busy.next : busy.current));
  }
}

void TickSearches::Abandon(const SearchPtr& search) {
  Recall(*search);
  Retire(search, absl::CancelledError("the request was cancelled"));
}

std::vector<TickSearches::Outcome> TickSearches::Collect() {
  RetireFinished();
  return std::exchange(outcomes_, {});
}

}  // namespace airlane
