#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace airlane {

// Runs the work that is no search but may take a while, such as a rebuild. It
// starts a thread whenever all are busy, so one long task holds up no other.
// Thread-safe.
class Executor {
 public:
  using Clock = std::chrono::steady_clock;
  using Task = std::function<void()>;
  using Alarm = std::pair<Clock::time_point, uint64_t>;

  Executor() = default;

  // Runs the tasks that are due, and drops the alarms that are not.
  ~Executor();

  void Post(Task task);
  Alarm PostAt(Clock::time_point time, Task task);

  // Does nothing if the alarm has gone off.
  void Cancel(const Alarm& alarm);

 private:
  void Enqueue(Task task);
  void Work();
  void KeepTime();

  std::mutex mutex_;
  std::condition_variable task_arrived_;
  std::condition_variable alarm_set_;
  std::deque<Task> tasks_;
  std::map<Alarm, Task> alarms_;
  uint64_t alarms_made_ = 0;
  size_t idle_threads_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
  std::jthread timer_{[this] { KeepTime(); }};
};

}  // namespace airlane
