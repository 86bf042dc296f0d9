#include "server/executor.h"

#include <pthread.h>

#include "engine/base/limits.h"

namespace airlane {
namespace {

constexpr size_t kMostThreads = limits::kThreads;

}  // namespace

Executor::~Executor() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  task_arrived_.notify_all();
  alarm_set_.notify_all();
  timer_.join();
  threads_.clear();
}

void Executor::Post(Task task) {
  const std::lock_guard lock(mutex_);
  Enqueue(std::move(task));
}

Executor::Alarm Executor::PostAt(Clock::time_point time, Task task) {
  const std::lock_guard lock(mutex_);
  const Alarm alarm(time, ++alarms_made_);
  if (alarms_.empty() || alarm < alarms_.begin()->first) {
    alarm_set_.notify_one();
  }
  alarms_.emplace(alarm, std::move(task));
  return alarm;
}

void Executor::Cancel(const Alarm& alarm) {
  const std::lock_guard lock(mutex_);
  alarms_.erase(alarm);
}

void Executor::Enqueue(Task task) {
  tasks_.push_back(std::move(task));
  if (tasks_.size() > idle_threads_ && threads_.size() < kMostThreads &&
      !stopping_) {
    threads_.emplace_back([this] { Work(); });
  } else {
    task_arrived_.notify_one();
  }
}

void Executor::Work() {
  pthread_setname_np(pthread_self(), "airlane-update");
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_threads_;
    task_arrived_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    --idle_threads_;
    if (tasks_.empty()) return;
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exchange(task, nullptr)();  // Frees what it holds before the lock.
    lock.lock();
  }
}

void Executor::KeepTime() {
  pthread_setname_np(pthread_self(), "airlane-timer");
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (alarms_.empty()) {
      alarm_set_.wait(lock);
    } else if (const auto due = alarms_.begin()->first.first;
               due > Clock::now()) {
      alarm_set_.wait_until(lock, due);
    } else {
      Enqueue(std::move(alarms_.extract(alarms_.begin()).mapped()));
    }
  }
}

}  // namespace airlane
