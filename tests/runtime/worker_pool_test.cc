#include "engine/runtime/scheduling/worker_pool.h"

#include <array>
#include <deque>
#include <latch>

#include "tests/support/eventually.h"
#include "tests/support/jobs.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using Claim = WorkerPool::Claim;

TEST(WorkerPool, SpreadsAJobOverItsWorkers) {
  std::latch all_running(3);
  TestJob job;
  job.during = [&] { all_running.arrive_and_wait(); };
  WorkerPool pool({.workers = 3, .max_queue = 10});
  ASSERT_THAT(pool.Submit(job, 3, {}), IsOk());
  job.finished.Wait();
  EXPECT_EQ(job.ran, 0b111);
}

TEST(WorkerPool, RefusesAJobThatDoesNotFitAndDrainsTheRest) {
  StuckJob stuck;
  TestJob queued;
  TestJob refused;
  {
    WorkerPool pool({.workers = 1, .max_queue = 5});
    ASSERT_THAT(pool.Submit(stuck, 1, {}), IsOk());
    stuck.started.Wait();
    EXPECT_THAT(pool.Submit(queued, 4, {}), IsOk());
    EXPECT_THAT(pool.Submit(refused, 2, {}),
                Fails(absl::StatusCode::kResourceExhausted, "--max-queue"));
    EXPECT_THAT(pool.Submit(refused, 6, {}),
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
  WorkerPool pool({.workers = 1, .max_queue = 10});
  ASSERT_THAT(pool.Submit(running, 3, {}), IsOk());
  running.started.Wait();
  EXPECT_THAT(pool.Submit(waiting, 3, {}), IsOk());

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

TEST(WorkerPool, LongTasksGiveWayToAnotherWorldAndThenGoOn) {
  std::atomic<int> started = 0;
  std::array<TestJob, 3> long_jobs;
  TestJob quick;
  WorkerPool pool({.workers = 1, .max_queue = 10});
  for (uint64_t world = 0; TestJob & job : long_jobs) {
    job.goes_on = [&, is_first = true]() mutable {
      started += std::exchange(is_first, false) ? 1 : 0;
      return !quick.finished.IsOpen();
    };
    ASSERT_THAT(pool.Submit(job, 1, {++world}), IsOk());
  }
  ASSERT_TRUE(Eventually([&] { return started == 3; }));
  EXPECT_LE(pool.load().busy_workers, 1);
  ASSERT_THAT(pool.Submit(quick, 2, {.world = 9}), IsOk());
  for (TestJob& job : long_jobs) job.finished.Wait();
  EXPECT_EQ(quick.ran, 0b11);
}

TEST(WorkerPool, FloodsAreRefusedWhileThereIsStillRoomForOthers) {
  StuckJob stuck;
  std::deque<TestJob> jobs;
  WorkerPool pool({.workers = 1, .max_queue = 100});
  ASSERT_THAT(pool.Submit(stuck, 1, {}), IsOk());
  stuck.started.Wait();
  const auto flood = [&](const WorkerPool::Ticket& ticket) {
    int accepted = 0;
    while (pool.Submit(jobs.emplace_back(), 1, ticket).ok()) ++accepted;
    return accepted;
  };
  EXPECT_EQ(flood({.world = 1}), 50);
  EXPECT_EQ(flood({.world = 2}), 25);
  EXPECT_THAT(pool.Submit(jobs.emplace_back(), 10, {.world = 3}), IsOk());
  EXPECT_EQ(flood({.world = 1, .claim = Claim::kRoom}), 15);
  stuck.released.Open();
}

TEST(WorkerPool, ServesTheQuietWorldFirstAndThenByPriorityAndPlace) {
  std::string order;
  StuckJob stuck;
  std::deque<TestJob> jobs;
  {
    WorkerPool pool({.workers = 1, .max_queue = 100});
    const auto submit = [&](char name,
                            const WorkerPool::Ticket& ticket) -> TestJob& {
      TestJob& job = jobs.emplace_back();
      job.during = [&order, name] { order += name; };
      EXPECT_THAT(pool.Submit(job, 1, ticket), IsOk());
      return job;
    };
    ASSERT_THAT(pool.Submit(stuck, 1, {.world = 1}), IsOk());
    stuck.started.Wait();
    TestJob& recalled = submit('x', {.world = 1});
    submit('d', {.world = 1});
    submit('e', {.world = 1, .priority = -1});
    submit('b', {.world = 1, .priority = 5});
    submit('a', {.world = 2, .priority = -9});
    EXPECT_FALSE(pool.Recall(stuck));
    EXPECT_TRUE(pool.Recall(recalled));
    submit('c', {1, 0, Claim::kKept, recalled.place()});
    stuck.released.Open();
  }
  EXPECT_EQ(order, "abcde");
}

}  // namespace
}  // namespace airlane
