// Runs long work a slice at a time, with no thread of its own.
//
//   fiber.Start([&] { while (HasWork()) { DoSome(); fiber.GiveWay(); } });
//   while (!fiber.Continue(Instant::clock::now() + 1ms)) DrawFrame();
//
// A paused task keeps its place on a separate stack, so a search can pause
// wherever it polls for an interrupt, and needs no code to save its state.
#pragma once

#include <functional>
#include <memory>

#include "engine/base/instant.h"

namespace airlane {

// One thread at a time, though each slice may run on another. It runs any
// number of tasks in turn, and the last must end before it is destroyed.
class Fiber {
 public:
  Fiber();
  ~Fiber();

  // Whether a task has been started, and has not ended.
  bool busy() const { return task_ != nullptr; }

  // Whether the caller is inside the task.
  bool running() const { return running_; }

  // Sets the next task. None of it runs until Continue().
  void Start(std::function<void()> task);

  // Runs the task until it ends, or gives way after `pause_at`. Returns whether
  // it has ended.
  bool Continue(Instant pause_at);

  // The task calls this often. If its slice is over, the call pauses the task,
  // and returns in a later Continue().
  void GiveWay() {
    if (Instant::clock::now() >= pause_at_) Pause();
  }

 private:
  struct Stacks;

  void Pause();

  const std::unique_ptr<Stacks> stacks_;
  std::function<void()> task_;
  Instant pause_at_;
  bool running_ = false;
};

}  // namespace airlane
