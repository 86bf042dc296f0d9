#include "engine/runtime/scheduling/worker_pool.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"

namespace airlane {

namespace {

constexpr std::chrono::milliseconds kSlice(1);

// Each paused task keeps the memory of its search.
constexpr size_t kPausedPerWorker = 4;

// A task that took this long may have freed much memory.
constexpr std::chrono::milliseconds kLongTask(100);

}  // namespace

WorkerPool::WorkerPool(const RuntimeOptions& options, Observer& observer)
    : workers_(static_cast<size_t>(std::max(1, options.workers))),
      capacity_(options.max_queue),
      max_expansions_(options.max_expansions),
      observer_(observer),
      executor_(options, observer, "airlane-search") {}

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
  AIRLANE_ASSERT(tasks > 0);
  std::unique_lock lock(mutex_);
  AIRLANE_RETURN_IF_ERROR(CheckRoom(tasks, ticket));
  job.ticket_ = ticket;
  if (ticket.place == 0) job.ticket_.place = ++places_given_;
  job.end_ = tasks;
  Lane& lane = lanes_[ticket.world];
  if (lane.queued + lane.running == 0) lane.used = floor_;
  lane.jobs.emplace(OrderOf(job), &job);
  lane.queued += tasks;
  queued_tasks_ += tasks;
  waiting_.emplace(lane.used, ticket.world);
  const size_t new_drains = std::min(tasks, workers_ - drains_);
  drains_ += new_drains;
  lock.unlock();
  for (size_t i = 0; i < new_drains; ++i) executor_.Post([this] { Drain(); });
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

WorkerPool::Load WorkerPool::load() const {
  const std::lock_guard lock(mutex_);
  return {queued_tasks_, capacity_, busy_workers_, workers_, busy_time_};
}

void WorkerPool::Drain() {
  const Instant turn_end = executor_.TurnEnd();
  std::unique_lock lock(mutex_);
  while (!waiting_.empty()) {
    RunSlice(turn_end, lock);
    if (turn_end != kNever && Instant::clock::now() >= turn_end) {
      executor_.Post([this] { Drain(); });
      return;
    }
  }
  --drains_;
}

// The world that has had the least time. While too many tasks are paused, it is
// the least served of those that have one.
uint64_t WorkerPool::NextWorld() const {
  return std::ranges::find_if(waiting_,
                              [this](const auto& entry) {
                                return paused_ <= kPausedPerWorker * workers_ ||
                                       !lanes_.at(entry.second).paused.empty();
                              })
      ->second;
}

WorkerPool::WorkerPtr WorkerPool::TakeTask(Lane& lane) {
  WorkerPtr worker;
  if (!lane.paused.empty()) {
    worker = std::move(lane.paused.front());
    lane.paused.pop_front();
    --paused_;
    if (lane.paused.empty() && lane.queued == 0) {
      waiting_.erase({lane.used, worker->job_->ticket_.world});
    }
    return worker;
  }
  if (idle_.empty()) idle_.emplace_back(new Worker(max_expansions_));
  worker = std::move(idle_.back());
  idle_.pop_back();
  Job& job = *lane.jobs.begin()->second;
  worker->job_ = &job;
  worker->fiber_.Start([self = worker.get(), task = job.next_] {
    self->job_->Run(task, *self);
  });
  worker->task_began_ = Instant::clock::now();
  ++lane.running;
  ++job.running_;
  Dequeue(job, 1);
  return worker;
}

void WorkerPool::RunSlice(Instant turn_end,
                          std::unique_lock<std::mutex>& lock) {
  const uint64_t world = NextWorld();
  Lane& lane = lanes_.at(world);
  floor_ = std::max(floor_, waiting_.begin()->first);
  WorkerPtr worker = TakeTask(lane);

  ++busy_workers_;
  lock.unlock();
  const Instant began = Instant::clock::now();
  const bool has_ended =
      worker->fiber_.Continue(std::min(turn_end, began + kSlice));
  const Instant now = Instant::clock::now();
  lock.lock();
  --busy_workers_;

  const bool is_waiting = waiting_.erase({lane.used, world}) > 0 || !has_ended;
  lane.used += now - began;
  busy_time_ += now - began;
  if (is_waiting) waiting_.emplace(lane.used, world);
  if (!has_ended) {
    lane.paused.push_back(std::move(worker));
    ++paused_;
    return;
  }

  Job& job = *worker->job_;
  const bool is_last = --job.running_ == 0 && job.next_ == job.end_;
  const bool was_long = now - worker->task_began_ > kLongTask;
  idle_.push_back(std::move(worker));
  if (--lane.running == 0 && lane.queued == 0) lanes_.erase(world);
  if (!is_last && !was_long) return;
  lock.unlock();
  if (is_last) job.Finish();
  if (was_long) observer_.OnLongSearchEnd();
  lock.lock();
}

}  // namespace airlane
