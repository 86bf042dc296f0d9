#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "engine/search/pathfinder.h"

namespace airlane {

// The threads that run searches, behind a bounded queue. A job is a number of
// tasks, and every free worker takes the next task of the oldest job, so a
// batch spreads over all of them. Thread-safe.
class WorkerPool {
 public:
  class Job {
   public:
    virtual ~Job() = default;

    // Called at most once for each task, from several workers at a time.
    virtual void Run(size_t task, Pathfinder& pathfinder) = 0;

    // Called once, after the last Run(). The pool then forgets the job.
    virtual void Finish() = 0;

   private:
    friend class WorkerPool;
    size_t next_ = 0;
    size_t end_ = 0;
    size_t running_ = 0;
  };

  struct Load {
    size_t queued_tasks;
    size_t capacity;
    size_t busy_workers;
    size_t workers;
  };

  WorkerPool(int workers, size_t capacity);

  // Runs what is queued, and then stops the workers.
  ~WorkerPool();

  // Queues all of the job's tasks, of which there must be some, or fails with
  // RESOURCE_EXHAUSTED and queues none.
  absl::Status Submit(Job& job, size_t tasks);

  // Drops the tasks of `job` that have not started, if any. Finish() follows
  // as usual, perhaps before this returns.
  void Withdraw(Job& job);

  Load load() const;

 private:
  void Work();

  const size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::deque<Job*> queue_;  // The jobs that have tasks left to start.
  size_t queued_tasks_ = 0;
  size_t busy_workers_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;  // Last, so that they stop first.
};

}  // namespace airlane
