#include "engine/runtime/scheduling/executor.h"

#include "engine/base/limits.h"

namespace airlane {
namespace {

constexpr size_t kMostThreads = limits::kThreads;

// So that the game's own jobs never wait long behind one of ours.
constexpr std::chrono::milliseconds kJobLength(1);

}  // namespace

Executor::Executor(const RuntimeOptions& options, Observer& observer,
                   const char* thread_name)
    : run_job_(options.run_job),
      game_clock_(options.clock),
      has_own_threads_(options.use_threads && !options.run_job),
      observer_(observer),
      thread_name_(thread_name) {
  if (!has_own_threads_ && !run_job_) fiber_.emplace();
}

Executor::~Executor() {
  while (HasWork()) RunTurn(kNever);
  std::unique_lock lock(mutex_);
  stopping_ = true;
  tasks_changed_.notify_all();
  alarm_set_.notify_all();
  tasks_changed_.wait(lock, [this] { return host_jobs_ == 0; });
}

void Executor::Post(Task task) {
  const std::lock_guard lock(mutex_);
  Enqueue(std::move(task));
}

Executor::Alarm Executor::PostAt(Instant time, Task task, Clock clock) {
  const std::lock_guard lock(mutex_);
  const Alarm alarm(time, ++alarms_made_);
  Alarms& alarms =
      clock == Clock::kGame && game_clock_ ? game_alarms_ : real_alarms_;
  alarms.emplace(alarm, std::move(task));
  if (alarms.begin()->first == alarm) alarm_set_.notify_one();
  if (has_own_threads_ && !stopping_ && !timer_.joinable()) {
    timer_ = std::jthread([this] { ServeAlarms(); });
  }
  return alarm;
}

void Executor::Cancel(const Alarm& alarm) {
  const std::lock_guard lock(mutex_);
  real_alarms_.erase(alarm);
  game_alarms_.erase(alarm);
}

void Executor::PostDueAlarms() {
  const Instant game_time = GameTime();
  const std::lock_guard lock(mutex_);
  EnqueueDue(real_alarms_, Instant::clock::now());
  EnqueueDue(game_alarms_, game_time);
}

Instant Executor::TurnEnd() const {
  if (fiber_) return turn_end_;
  return has_own_threads_ ? kNever : After(kJobLength);
}

bool Executor::HasWork() const {
  return fiber_ && !fiber_->running() && (fiber_->busy() || !tasks_.empty());
}

void Executor::RunTurn(Instant turn_end) {
  if (!fiber_ || !HasWork()) return;
  if (!fiber_->busy()) {
    fiber_->Start([this] {
      std::unique_lock lock(mutex_);
      RunNext(lock);
    });
  }
  fiber_->Continue(turn_end_ = turn_end);
}

void Executor::Enqueue(Task task) {
  tasks_.push_back(std::move(task));
  if (run_job_) {
    ++host_jobs_;
    run_job_([this] {
      std::unique_lock lock(mutex_);
      RunNext(lock);
      if (--host_jobs_ == 0) tasks_changed_.notify_all();
    });
  } else if (has_own_threads_ && tasks_.size() > idle_threads_ &&
             threads_.size() < kMostThreads && !stopping_) {
    threads_.emplace_back([this] { ServeTasks(); });
  } else {
    tasks_changed_.notify_one();
  }
}

void Executor::EnqueueDue(Alarms& alarms, Instant now) {
  while (!alarms.empty() && alarms.begin()->first.first <= now) {
    Enqueue(std::move(alarms.extract(alarms.begin()).mapped()));
  }
}

void Executor::RunNext(std::unique_lock<std::mutex>& lock) {
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  lock.unlock();
  std::exchange(task, nullptr)();  // Frees what it holds before locking again.
  lock.lock();
}

void Executor::ServeTasks() {
  observer_.OnThreadStart(thread_name_);
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_threads_;
    tasks_changed_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    --idle_threads_;
    if (tasks_.empty()) return;
    RunNext(lock);
  }
}

void Executor::ServeAlarms() {
  observer_.OnThreadStart("airlane-timer");
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    EnqueueDue(real_alarms_, Instant::clock::now());
    if (real_alarms_.empty()) {
      alarm_set_.wait(lock);
    } else {
      // A copy, since the alarm may be cancelled during the wait.
      alarm_set_.wait_until(lock, Instant(real_alarms_.begin()->first.first));
    }
  }
}

}  // namespace airlane
