#include "server/worker_pool.h"

#include <atomic>
#include <functional>
#include <latch>

#include "absl/synchronization/notification.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

struct TestJob : WorkerPool::Job {
  void Run(size_t task, Pathfinder& /*pathfinder*/) override {
    if (during) during();
    ran += size_t{1} << task;
  }
  void Finish() override { finished.Notify(); }

  std::function<void()> during;
  std::atomic<size_t> ran = 0;  // A bit for each task.
  absl::Notification finished;
};

// Its first task holds a worker until `released`.
struct StuckJob : TestJob {
  StuckJob() {
    during = [this] {
      if (!started.HasBeenNotified()) started.Notify();
      released.WaitForNotification();
    };
  }

  absl::Notification started;
  absl::Notification released;
};

TEST(WorkerPool, SpreadsAJobOverItsWorkers) {
  std::latch all_running(3);
  TestJob job;
  job.during = [&] { all_running.arrive_and_wait(); };
  WorkerPool pool(3, 10);
  ASSERT_THAT(pool.Submit(job, 3), IsOk());
  job.finished.WaitForNotification();
  EXPECT_EQ(job.ran, 0b111);
}

TEST(WorkerPool, RefusesAJobThatDoesNotFitAndDrainsTheRest) {
  StuckJob stuck;
  TestJob queued;
  TestJob refused;
  {
    WorkerPool pool(1, 5);
    ASSERT_THAT(pool.Submit(stuck, 1), IsOk());
    stuck.started.WaitForNotification();
    EXPECT_THAT(pool.Submit(queued, 4), IsOk());
    EXPECT_THAT(pool.Submit(refused, 2),
                Fails(absl::StatusCode::kResourceExhausted, "--max-queue"));
    EXPECT_EQ(pool.load().queued_tasks, 4);
    EXPECT_EQ(pool.load().busy_workers, 1);
    stuck.released.Notify();
  }
  EXPECT_EQ(queued.ran, 0b1111);
  EXPECT_EQ(refused.ran, 0);
}

TEST(WorkerPool, WithdrawingFreesTheQueueAtOnce) {
  StuckJob running;
  TestJob waiting;
  WorkerPool pool(1, 10);
  ASSERT_THAT(pool.Submit(running, 3), IsOk());
  running.started.WaitForNotification();
  EXPECT_THAT(pool.Submit(waiting, 4), IsOk());

  pool.Withdraw(waiting);
  pool.Withdraw(running);
  EXPECT_EQ(pool.load().queued_tasks, 0);
  EXPECT_TRUE(waiting.finished.HasBeenNotified());
  EXPECT_FALSE(running.finished.HasBeenNotified());
  running.released.Notify();
  running.finished.WaitForNotification();
  EXPECT_EQ(running.ran, 0b1);
  EXPECT_EQ(waiting.ran, 0);
}

}  // namespace
}  // namespace airlane
