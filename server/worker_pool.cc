#include "server/worker_pool.h"

#include <pthread.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {

WorkerPool::WorkerPool(int workers, size_t capacity) : capacity_(capacity) {
  for (int i = 0; i < workers; ++i) workers_.emplace_back([this] { Work(); });
}

WorkerPool::~WorkerPool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  work_arrived_.notify_all();
}

absl::Status WorkerPool::CheckRoom(size_t tasks, const Ticket& ticket) const {
  if (ticket.claim == Claim::kKept) return absl::OkStatus();
  if (tasks > capacity_) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a batch of ", tasks, " searches can never fit a queue of ", capacity_,
        "; send smaller batches, or raise --max-queue"));
  }
  const auto lane = lanes_.find(ticket.world);
  const size_t own = lane == lanes_.end() ? 0 : lane->second.queued;
  const bool any_room = ticket.claim == Claim::kRoom || queued_tasks_ == 0;
  if (queued_tasks_ + tasks + (any_room ? 0 : own + tasks) <= capacity_) {
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("the queue is full for this world: it holds ", queued_tasks_,
                   " of at most ", capacity_, " searches, ", own,
                   " of them this world's, and cannot take ", tasks,
                   " more; retry later, or raise --max-queue"));
}

absl::Status WorkerPool::Submit(Job& job, size_t tasks, const Ticket& ticket) {
  {
    const std::lock_guard lock(mutex_);
    AIRLANE_RETURN_IF_ERROR(CheckRoom(tasks, ticket));
    job.ticket_ = ticket;
    if (ticket.place == 0) job.ticket_.place = ++places_given_;
    job.end_ = tasks;
    Lane& lane = lanes_.try_emplace(ticket.world, Lane{floor_}).first->second;
    lane.jobs.emplace(OrderOf(job), &job);
    lane.queued += tasks;
    queued_tasks_ += tasks;
    waiting_.emplace(lane.used, ticket.world);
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
    Dequeue(job, job.end_ - job.next_);
    if (job.running_ > 0) return;
  }
  job.Finish();
}

bool WorkerPool::Recall(Job& job) {
  const std::lock_guard lock(mutex_);
  if (job.next_ > 0 || job.end_ == 0) return false;
  Dequeue(job, job.end_);
  return true;
}

void WorkerPool::Dequeue(Job& job, size_t tasks) {
  const uint64_t world = job.ticket_.world;
  Lane& lane = lanes_.at(world);
  queued_tasks_ -= tasks;
  lane.queued -= tasks;
  job.next_ += tasks;
  if (job.next_ == job.end_) lane.jobs.erase(OrderOf(job));
  if (lane.queued > 0) return;
  waiting_.erase({lane.used, world});
  if (lane.running == 0) lanes_.erase(world);
}

void WorkerPool::Charge(uint64_t world, Time time) {
  Lane& lane = lanes_.at(world);
  if (--lane.running == 0 && lane.queued == 0) {
    lanes_.erase(world);
    return;
  }
  if (waiting_.erase({lane.used, world}) > 0) {
    waiting_.emplace(lane.used + time, world);
  }
  lane.used += time;
}

WorkerPool::Load WorkerPool::load() const {
  const std::lock_guard lock(mutex_);
  return {queued_tasks_, capacity_, busy_workers_, workers_.size(), busy_time_};
}

void WorkerPool::Work() {
  pthread_setname_np(pthread_self(), "airlane-search");
  Pathfinder pathfinder;
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const auto [used, world] = *waiting_.begin();
    floor_ = std::max(floor_, used);
    Lane& lane = lanes_.at(world);
    Job& job = *lane.jobs.begin()->second;
    const size_t task = job.next_;
    ++lane.running;
    ++job.running_;
    ++busy_workers_;
    Dequeue(job, 1);

    lock.unlock();
    const auto began = std::chrono::steady_clock::now();
    job.Run(task, pathfinder);
    const Time time = std::chrono::steady_clock::now() - began;
    lock.lock();

    Charge(world, time);
    busy_time_ += time;
    --busy_workers_;
    if (--job.running_ == 0 && job.next_ == job.end_) {
      lock.unlock();
      job.Finish();
      lock.lock();
    }
  }
}

}  // namespace airlane
