// Runs tasks, at once or at a set time, in whichever way the host allows:
//
// - On threads of its own. It starts another whenever all are busy, so one long
//   task holds up no other.
// - On the host's job system.
// - With no threads, one at a time, inside the host's calls to RunTurn().
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "engine/base/fiber.h"
#include "engine/runtime/observer.h"
#include "engine/runtime/runtime.h"

namespace airlane {

// Thread-safe, unless the options forbid threads.
class Executor {
 public:
  using Task = std::function<void()>;
  using Alarm = std::pair<Instant, uint64_t>;
  enum class Clock : uint8_t { kReal, kGame };

  explicit Executor(const RuntimeOptions& options = {},
                    Observer& observer = Observer::None(),
                    const char* thread_name = "airlane-update");

  // Runs the tasks that are posted, and drops the alarms that have not gone
  // off.
  ~Executor();

  bool has_own_threads() const { return has_own_threads_; }
  Instant GameTime() const {
    return game_clock_ ? game_clock_() : Instant::clock::now();
  }

  void Post(Task task);
  Alarm PostAt(Instant time, Task task, Clock clock = Clock::kReal);

  // Does nothing if the alarm has gone off.
  void Cancel(const Alarm& alarm);

  // Without its own threads, or on the game's clock, alarms go off only here.
  void PostDueAlarms();

  // When a task that can split its work should post the rest, and return.
  Instant TurnEnd() const;

  // The rest matter only with no threads, and otherwise do nothing.

  // Runs the next task, or the one that is paused, until it ends or gives way.
  bool HasWork() const;
  void RunTurn(Instant turn_end);

  // A task that cannot split its work calls this often. It pauses the task if
  // its turn is over. Until that task ends, no other of this executor starts.
  void GiveWay() {
    if (fiber_ && fiber_->running()) fiber_->GiveWay();
  }

  // The host calls this before it takes a lock that a paused task may hold.
  void FinishPausedTask() {
    if (fiber_ && fiber_->busy()) RunTurn(kNever);
  }

 private:
  using Alarms = std::map<Alarm, Task>;

  // These need mutex_.
  void Enqueue(Task task);
  void EnqueueDue(Alarms& alarms, Instant now);

  void RunNext(std::unique_lock<std::mutex>& lock);
  void ServeTasks();
  void ServeAlarms();

  const std::function<void(Task)> run_job_;
  const std::function<Instant()> game_clock_;
  const bool has_own_threads_;
  Observer& observer_;
  const char* const thread_name_;
  std::optional<Fiber> fiber_;  // Only with no threads.
  Instant turn_end_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable tasks_changed_;
  std::condition_variable alarm_set_;
  std::deque<Task> tasks_;
  Alarms real_alarms_;
  Alarms game_alarms_;
  uint64_t alarms_made_ = 0;
  size_t idle_threads_ = 0;
  size_t host_jobs_ = 0;  // That the job system has yet to finish.
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
  std::jthread timer_;
};

}  // namespace airlane
