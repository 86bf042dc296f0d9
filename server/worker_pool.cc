#include "server/worker_pool.h"

#include <pthread.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace airlane {

WorkerPool::WorkerPool(int workers, size_t capacity) : capacity_(capacity) {
  for (int i = 0; i < workers; ++i) workers_.emplace_back([this] { Work(); });
}

WorkerPool::~WorkerPool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  work_arrived_.notify_all();
}

absl::Status WorkerPool::Submit(Job& job, size_t tasks) {
  if (tasks > capacity_) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a batch of ", tasks, " searches can never fit a queue of ", capacity_,
        "; send smaller batches, or raise --max-queue"));
  }
  {
    const std::lock_guard lock(mutex_);
    if (queued_tasks_ + tasks > capacity_) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the queue is full: it holds ", queued_tasks_,
                       " of at most ", capacity_, " searches and cannot take ",
                       tasks, " more; retry later, or raise --max-queue"));
    }
    job.end_ = tasks;
    queued_tasks_ += tasks;
    queue_.push_back(&job);
  }
  if (tasks == 1) {
    work_arrived_.notify_one();
  } else {
    work_arrived_.notify_all();
  }
  return absl::OkStatus();
}

void WorkerPool::Withdraw(Job& job) {
  {
    const std::lock_guard lock(mutex_);
    if (job.next_ == job.end_) return;
    queue_.erase(std::find(queue_.begin(), queue_.end(), &job));
    queued_tasks_ -= job.end_ - job.next_;
    job.end_ = job.next_;
    if (job.running_ > 0) return;
  }
  job.Finish();
}

WorkerPool::Load WorkerPool::load() const {
  const std::lock_guard lock(mutex_);
  return {queued_tasks_, capacity_, busy_workers_, workers_.size()};
}

void WorkerPool::Work() {
  pthread_setname_np(pthread_self(), "airlane-search");
  Pathfinder pathfinder;
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    if (queue_.empty()) return;
    Job& job = *queue_.front();
    const size_t task = job.next_++;
    if (job.next_ == job.end_) queue_.pop_front();
    --queued_tasks_;
    ++job.running_;
    ++busy_workers_;

    lock.unlock();
    job.Run(task, pathfinder);
    lock.lock();

    --busy_workers_;
    if (--job.running_ == 0 && job.next_ == job.end_) {
      lock.unlock();
      job.Finish();
      lock.lock();
    }
  }
}

}  // namespace airlane
