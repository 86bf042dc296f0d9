#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/btree_set.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "engine/runtime/scheduling/executor.h"
#include "engine/search/pathfinder.h"

namespace airlane {

// Runs searches, from a bounded queue that worlds share fairly. Thread-safe.
//
// A job is a number of tasks, such as the searches of one batch. A free worker
// turns to the waiting world that has had the least time, and takes the next
// task of its most urgent job. So a batch spreads over all the workers, and a
// quiet world never waits behind a flood.
//
// A long task is paused after about a millisecond, and goes on in its world's
// next turn.
//
// A world may queue no more than it leaves free. One that floods is refused at
// half the capacity, two at a third each, and there is room left for the rest.
class WorkerPool {
 public:
  // How much of the queue a job may count on.
  enum class Claim {
    kShare,  // Its world's share.
    kRoom,   // Any room that there is.
    kKept,   // The room of a job that it replaces.
  };

  struct Ticket {
    uint64_t world = 0;  // Any number that tells the world from the others.
    int32_t priority = 0;
    Claim claim = Claim::kShare;
    uint64_t place = 0;  // The place() of a job that this one replaces, or 0
                         // for the back of the queue.
  };

  class Job;

  // What a task runs on: the memory of its search, and its stack.
  class Worker {
   public:
    Pathfinder& pathfinder() { return pathfinder_; }

    // A task calls this wherever it polls for an interrupt, with no lock held.
    // It may return on another thread.
    void GiveWay() { fiber_.GiveWay(); }

   private:
    friend class WorkerPool;
    explicit Worker(uint32_t max_expansions)
        : pathfinder_({}, max_expansions) {}

    Pathfinder pathfinder_;
    Fiber fiber_;
    Job* job_ = nullptr;
    Instant task_began_;
  };

  class Job {
   public:
    virtual ~Job() = default;

    // Called at most once for each task, from several workers at a time.
    virtual void Run(size_t task, Worker& worker) = 0;

    // Called once, after the last Run(). The pool then forgets the job.
    virtual void Finish() = 0;

    // Where Submit() put it in the queue.
    uint64_t place() const { return ticket_.place; }

   private:
    friend class WorkerPool;
    Ticket ticket_;
    size_t next_ = 0;
    size_t end_ = 0;
    size_t running_ = 0;
  };

  struct Load {
    size_t queued_tasks;
    size_t capacity;
    size_t busy_workers;
    size_t workers;
    std::chrono::nanoseconds busy_time;  // Of all the tasks so far.
  };

  // Before it is destroyed, the pool runs all that is queued.
  explicit WorkerPool(const RuntimeOptions& options,
                      Observer& observer = Observer::None());

  Executor& executor() { return executor_; }
  uint32_t max_expansions() const { return max_expansions_; }

  // Queues all of the job's tasks, of which there must be some, or fails with
  // RESOURCE_EXHAUSTED and queues none.
  absl::Status Submit(Job& job, size_t tasks, const Ticket& ticket);

  // Drops the tasks of `job` that have not started, if any. Finish() follows
  // as usual, perhaps before this returns.
  void Withdraw(Job& job);

  // Takes a job off the queue if none of its tasks has started, and returns
  // whether it did. Finish() is then not called.
  bool Recall(Job& job);

  Load load() const;

 private:
  using WorkerPtr = std::unique_ptr<Worker>;
  using Time = std::chrono::nanoseconds;
  using Order = std::pair<int64_t, uint64_t>;

  // A world that has tasks queued or running.
  struct Lane {
    Time used{0};
    absl::btree_map<Order, Job*> jobs{};  // Those with tasks left to start.
    std::deque<WorkerPtr> paused{};       // These go on before any job starts.
    size_t queued = 0;
    size_t running = 0;  // Paused tasks count too.
  };

  static Order OrderOf(const Job& job) {
    return {-int64_t{job.ticket_.priority}, job.ticket_.place};
  }

  absl::Status CheckRoom(size_t tasks, const Ticket& ticket) const;

  // Takes that many of the job's tasks off the queue.
  void Dequeue(Job& job, size_t tasks);

  // Runs slices until none is waiting. At most `workers_` of these run at once.
  void Drain();
  uint64_t NextWorld() const;
  WorkerPtr TakeTask(Lane& lane);
  void RunSlice(Instant turn_end, std::unique_lock<std::mutex>& lock);

  const size_t workers_;
  const size_t capacity_;
  const uint32_t max_expansions_;
  Observer& observer_;

  mutable std::mutex mutex_;  // Guards the rest.
  absl::node_hash_map<uint64_t, Lane> lanes_;
  absl::btree_set<std::pair<Time, uint64_t>>
      waiting_;    // The lanes that have work, least served first.
  Time floor_{0};  // A new lane starts with this much time used, so that a
                   // world cannot save up time by idling.
  uint64_t places_given_ = 0;
  size_t queued_tasks_ = 0;
  size_t busy_workers_ = 0;
  size_t paused_ = 0;
  Time busy_time_{0};
  size_t drains_ = 0;  // Calls of Drain() that are posted or running.
  std::vector<WorkerPtr> idle_;
  Executor executor_;  // Last, so that its tasks end first.
};

}  // namespace airlane
