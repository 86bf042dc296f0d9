// The real server with one worker, kept busy by batches of long searches.

#include <csignal>
#include <future>

#include "tests/e2e/live_server.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;

constexpr size_t kBatch = 4000;
const std::string kComplete = "airlane_paths_total{status=\"complete\"}";

class BusyServer : public testing::Test {
 protected:
  void Start(const std::string& drain_seconds = "600") {
    server_.emplace(std::vector<std::string>{"--workers", "1", "--max-queue",
                                             std::to_string(kBatch),
                                             "--drain-seconds", drain_seconds});
    server().Host("w", Cluttered());
    ASSERT_THAT(client().Apply("w", DetourWall()), IsOk());
  }

  std::future<Client::PathsReply> Send(Client& client, size_t count) {
    const auto reply = std::make_shared<std::promise<Client::PathsReply>>();
    client.FindPathsAsync("w", std::vector<PathRequest>(count, kDetour),
                          [reply](Client::PathsReply paths) {
                            reply->set_value(std::move(paths));
                          });
    return reply->get_future();
  }

  bool AwaitBusy() {
    return Eventually(
        [&] { return server().Metric("airlane_busy_workers") == 1; });
  }

  LiveServer& server() { return server_.value(); }
  Client& client() { return server().client(); }

 private:
  std::optional<LiveServer> server_;
};

TEST_F(BusyServer, RefusesWhatTheQueueCannotHoldButStillTakesUpdates) {
  Start("0");
  auto first = Send(client(), kBatch);
  ASSERT_TRUE(AwaitBusy());
  EXPECT_THAT(Send(client(), kBatch).get(),
              Fails(StatusCode::kResourceExhausted, "queue is full"));
  EXPECT_THAT(client().Apply("w", AddObstacle{"ball", Sphere{1}, {}}), IsOk());
  EXPECT_GT(server().Metric("airlane_queue_depth"), 0);

  // With no time to drain, stopping cancels the batch.
  server().process().Signal(SIGTERM);
  EXPECT_FALSE(first.get().ok());
  const Outcome outcome = server().process().Wait();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err,
              testing::HasSubstr("FindPaths refused: the queue is full"));
}

TEST_F(BusyServer, AnswersAQuietWorldAheadOfAFlood) {
  Start("0");
  ASSERT_THAT(client().CloneWorld("quiet", "w"), IsOk());
  [[maybe_unused]] const auto flood = Send(client(), kBatch / 2);
  ASSERT_TRUE(AwaitBusy());
  EXPECT_THAT(Send(client(), kBatch / 4).get(),
              Fails(StatusCode::kResourceExhausted, "for this world"));
  EXPECT_THAT(
      client().FindPaths("quiet", std::vector<PathRequest>(10, kDetour)),
      IsOk());
  EXPECT_GT(server().Metric("airlane_queue_depth"), 0);
  server().process().Signal(SIGTERM);
}

TEST(LongRequests, GiveWayToOtherWorldsAndEndAtTheServersLimit) {
  const PathRequest endless{
      .start = kDetour.start,
      .goal = kDetour.goal,
      .search = {.algorithm = Algorithm::kDijkstra, .graph = Graph::kVoxels}};
  LiveServer server({"--workers", "1", "--max-expansions", "400000"});
  server.Host("w", Cluttered());
  ASSERT_THAT(server.client().Apply("w", DetourWall()), IsOk());
  server.Host("quiet", TwoRooms());
  auto reply =
      std::async([&] { return server.client().FindPath("w", endless); });
  ASSERT_TRUE(
      Eventually([&] { return server.Metric("airlane_busy_workers") == 1; }));
  EXPECT_THAT(server.client().FindPath("quiet", kThroughTheDoor), IsOk());
  EXPECT_EQ(reply.wait_for(std::chrono::seconds(0)),
            std::future_status::timeout);
  const Path path = reply.get().value().value;
  EXPECT_EQ(path.status, PathStatus::kBudgetExhausted);
  EXPECT_EQ(path.expansions, 400'000);
}

TEST_F(BusyServer, ADeadlineStopsABatch) {
  Start();
  Client hasty(server().address(), {.timeout = std::chrono::milliseconds(500)});
  EXPECT_THAT(Send(hasty, kBatch).get(),
              Fails(StatusCode::kDeadlineExceeded, ""));
  ASSERT_TRUE(Eventually([&] {
    return server().Metric("airlane_queue_depth") == 0 &&
           server().Metric("airlane_busy_workers") == 0;
  }));
  EXPECT_LT(server().Metric(kComplete), kBatch);
}

TEST_F(BusyServer, AClientThatDiesTakesItsWorkWithIt) {
  Start();
  const TempDirectory files;
  Process load({kAirlane, "load", "--server", server().address(), "--world",
                "w", "--duration", "60", "--batch", std::to_string(kBatch),
                "--concurrency", "1", "--queries",
                files.Write("q", "100 2 2 120 2 2\n")});
  ASSERT_TRUE(
      Eventually([&] { return server().Metric("airlane_queue_depth") > 1; }));
  load.Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] {
    return server().Metric(
               "airlane_request_duration_seconds_count{code=\"CANCELLED\","
               "method=\"FindPaths\"}") == 1;
  }));
  EXPECT_LT(server().Metric(kComplete), kBatch);
}

TEST_F(BusyServer, AnswersWhatItAcceptedThroughADeletionANewMapAndSigterm) {
  Start();
  auto batch = Send(client(), 200);
  ASSERT_TRUE(AwaitBusy());
  EXPECT_THAT(client().DeleteWorld("w"), IsOk());
  server().Host("w", TwoRooms());
  server().process().Signal(SIGTERM);
  const Client::PathsReply reply = batch.get();
  ASSERT_THAT(reply, IsOk());
  EXPECT_EQ(reply->value.back().status, PathStatus::kComplete);
  const Outcome outcome = server().process().Wait();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("draining on SIGTERM\n.*stopped\n"));
}

}  // namespace
}  // namespace airlane
