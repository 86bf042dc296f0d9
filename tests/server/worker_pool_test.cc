#include "server/worker_pool.h"

#include <atomic>
#include <functional>
#include <latch>

#include "tests/support/gate.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

struct TestJob : WorkerPool::Job {
  void Run(size_t task, Pathfinder& /*pathfinder*/) override {
    if (during) during();
    ran += size_t{1} << task;
  }
  void Finish() override { finished.Open(); }

  std::function<void()> during;
  std::atomic<size_t> ran = 0;  // A bit for each task.
  Gate finished;
};

// Its first task holds a worker until `released`.
struct StuckJob : TestJob {
  StuckJob() {
    during = [this] {
      started.Open();
      released.Wait();
    };
  }

  Gate started;
  Gate released;
};

TEST(WorkerPool, SpreadsAJobOverItsWorkers) {
  std::latch all_running(3);
  TestJob job;
  job.during = [&] { all_running.arrive_and_wait(); };
  WorkerPool pool(3, 10);
  ASSERT_THAT(pool.Submit(job, 3), IsOk());
  job.finished.Wait();
  EXPECT_EQ(job.ran, 0b111);
}

TEST(WorkerPool, RefusesAJobThatDoesNotFitAndDrainsTheRest) {
  StuckJob stuck;
  TestJob queued;
  TestJob refused;
  {
    WorkerPool pool(1, 5);
    ASSERT_THAT(pool.Submit(stuck, 1), IsOk());
    stuck.started.Wait();
    EXPECT_THAT(pool.Submit(queued, 4), IsOk());
    EXPECT_THAT(pool.Submit(refused, 2),
                Fails(absl::StatusCode::kResourceExhausted, "--max-queue"));
    EXPECT_THAT(pool.Submit(refused, 6),
                Fails(absl::StatusCode::kResourceExhausted, "never fit"));
    EXPECT_EQ(pool.load().queued_tasks, 4);
    EXPECT_EQ(pool.load().busy_workers, 1);
    stuck.released.Open();
  }
  EXPECT_EQ(queued.ran, 0b1111);
  EXPECT_EQ(refused.ran, 0);
}

TEST(WorkerPool, WithdrawingFreesTheQueueAtOnce) {
  StuckJob running;
  TestJob waiting;
  WorkerPool pool(1, 10);
  ASSERT_THAT(pool.Submit(running, 3), IsOk());
  running.started.Wait();
  EXPECT_THAT(pool.Submit(waiting, 4), IsOk());

  pool.Withdraw(waiting);
  pool.Withdraw(running);
  EXPECT_EQ(pool.load().queued_tasks, 0);
  EXPECT_TRUE(waiting.finished.IsOpen());
  EXPECT_FALSE(running.finished.IsOpen());
  running.released.Open();
  running.finished.Wait();
  EXPECT_EQ(running.ran, 0b1);
  EXPECT_EQ(waiting.ran, 0);
}

}  // namespace
}  // namespace airlane
