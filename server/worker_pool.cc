#include "server/worker_pool.h"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {

namespace {

// Each paused task keeps a thread and the memory of its search.
constexpr size_t kPausedPerWorker = 4;

// A task that took this long may have freed much memory.
constexpr std::chrono::milliseconds kLongTask(100);

}  // namespace

WorkerPool::WorkerPool(int workers, size_t capacity, uint32_t max_expansions)
    : workers_(static_cast<size_t>(workers)),
      capacity_(capacity),
      max_expansions_(max_expansions) {
  while (threads_.size() < workers_) threads_.emplace_back([this] { Work(); });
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
  if (lane.queued > 0 || !lane.paused.empty()) return;
  waiting_.erase({lane.used, world});
  if (lane.running == 0) lanes_.erase(world);
}

WorkerPool::Lane& WorkerPool::Charge(Worker& worker) {
  const Clock::time_point now = Clock::now();
  const Time time = now - std::exchange(worker.slice_began_, now);
  busy_time_ += time;
  Lane& lane = lanes_.at(worker.world_);
  if (waiting_.erase({lane.used, worker.world_}) > 0) {
    waiting_.emplace(lane.used + time, worker.world_);
  }
  lane.used += time;
  return lane;
}

void WorkerPool::EndSlice(Worker& worker) {
  std::unique_lock lock(mutex_);
  Lane& lane = Charge(worker);
  if (waiting_.empty() || waiting_.begin()->first >= lane.used) {
    floor_ = std::max(floor_, lane.used - kSlice);
    return;
  }
  if (stopping_ || busy_workers_ < workers_ ||
      paused_ == kPausedPerWorker * workers_) {
    return;
  }
  worker.is_paused_ = true;
  lane.paused.push_back(&worker);
  waiting_.emplace(lane.used, worker.world_);
  --busy_workers_;
  if (threads_.size() < workers_ + ++paused_) {
    threads_.emplace_back([this] { Work(); });
  }
  work_arrived_.notify_one();
  worker.resumed_.wait(lock, [&] { return !worker.is_paused_; });
  worker.slice_began_ = Clock::now();
}

WorkerPool::Load WorkerPool::load() const {
  const std::lock_guard lock(mutex_);
  return {queued_tasks_, capacity_, busy_workers_, workers_, busy_time_};
}

void WorkerPool::Work() {
  pthread_setname_np(pthread_self(), "airlane-search");
  Worker worker(*this);
  std::unique_lock lock(mutex_);
  while (true) {
    work_arrived_.wait(lock, [this] {
      return waiting_.empty() ? stopping_ : busy_workers_ < workers_;
    });
    if (waiting_.empty()) {
      work_arrived_.notify_all();
      return;
    }
    const auto [used, world] = *waiting_.begin();
    floor_ = std::max(floor_, used);
    Lane& lane = lanes_.at(world);
    ++busy_workers_;
    if (lane.paused.empty()) {
      worker.world_ = world;
      RunTask(lane, worker, lock);
      continue;
    }
    Worker& sleeper = *lane.paused.front();
    lane.paused.pop_front();
    --paused_;
    if (lane.paused.empty() && lane.queued == 0) waiting_.erase({used, world});
    sleeper.is_paused_ = false;
    sleeper.resumed_.notify_one();
  }
}

void WorkerPool::RunTask(Lane& lane, Worker& worker,
                         std::unique_lock<std::mutex>& lock) {
  Job& job = *lane.jobs.begin()->second;
  const size_t task = job.next_;
  ++lane.running;
  ++job.running_;
  Dequeue(job, 1);

  lock.unlock();
  const Clock::time_point began = worker.slice_began_ = Clock::now();
  job.Run(task, worker);
  lock.lock();

  Charge(worker);
  if (--lane.running == 0 && lane.queued == 0) lanes_.erase(worker.world_);
  --busy_workers_;
  const bool is_last = --job.running_ == 0 && job.next_ == job.end_;
  const bool was_long = worker.slice_began_ - began > kLongTask;
  if (!is_last && !was_long) return;
  lock.unlock();
  if (is_last) job.Finish();
  if (was_long) malloc_trim(0);
  lock.lock();
}

}  // namespace airlane
