// Jobs with which a test watches a worker pool, or holds it up.
#pragma once

#include <atomic>
#include <functional>

#include "engine/runtime/scheduling/worker_pool.h"
#include "tests/support/latch.h"

namespace airlane {

struct TestJob : WorkerPool::Job {
  void Run(size_t task, WorkerPool::Worker& worker) override {
    while (goes_on && goes_on()) worker.GiveWay();
    if (during) during();
    ran += size_t{1} << task;
  }
  void Finish() override { finished.Open(); }

  std::function<bool()> goes_on;  // Until it is false, the task only gives way.
  std::function<void()> during;
  std::atomic<size_t> ran = 0;  // A bit for each task.
  Latch finished;
};

// Its first task holds a worker until `released`.
struct StuckJob : TestJob {
  StuckJob() {
    during = [this] {
      started.Open();
      released.Wait();
    };
  }

  Latch started;
  Latch released;
};

}  // namespace airlane
