// The real server, through the SDK.

#include <cmath>
#include <csignal>

#include "engine/format/airmap.h"
#include "engine/search/pathfinder.h"
#include "tests/e2e/live_server.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

const PathRequest kAcross{.start = {5, 32, 32}, .goal = {59, 32, 32}};

std::string CallCount(const std::string& code, const std::string& method) {
  return "airlane_request_duration_seconds_count{code=\"" + code +
         "\",method=\"" + method + "\"}";
}

TEST(Service, AnObstacleBendsAPathAndTheMetricsCountIt) {
  LiveServer server;
  Client& client = server.client();
  const MapPtr map = TwoRooms({0.5});
  server.Host("w", map);
  const auto find = [&] { return client.FindPath("w", kAcross).value().value; };
  const auto expect_dodge = [&](const Path& path, const Vec3& ball) {
    Oracle oracle(map->level(), map->grid().bounds());
    oracle.Add(Solid::Create(Sphere{5}, {ball}).value());
    EXPECT_TRUE(oracle.IsFlyable(path.points, 0.5));
    const auto* bend =
        &*std::max_element(path.points.begin(), path.points.end(),
                           [](const Vec3& a, const Vec3& b) {
                             return std::abs(a.y - 32) < std::abs(b.y - 32);
                           });
    EXPECT_LT((bend->y - 32) * (ball.y - 32), -3)
        << "it should pass on the ball's thin side";
  };

  const Path straight = find();
  EXPECT_EQ(straight.length, 54);
  const EditResult added =
      client.Apply("w", AddObstacle{"ball", Sphere{5}, {{17, 35, 32}}})
          .value()
          .value;
  const Path below = find();
  expect_dodge(below, {17, 35, 32});
  EXPECT_EQ(server.Metric("airlane_obstacles"), 1);
  const EditResult moved =
      client.Apply("w", MoveObstacle{"ball", {17, 29, 32}}).value().value;
  const Path above = find();
  expect_dodge(above, {17, 29, 32});
  const EditResult removed =
      client.Apply("w", RemoveObstacle{"ball"}).value().value;
  const Path restored = find();
  EXPECT_TRUE(SameAnswer(restored, straight));
  EXPECT_EQ(std::vector({straight.revision, below.revision, above.revision,
                         restored.revision}),
            std::vector<uint64_t>({0, 1, 2, 3}));
  EXPECT_FALSE(client.FindPath("elsewhere", kAcross).ok());

  const std::pair<std::string, size_t> expected[] = {
      {CallCount("OK", "FindPath"), 4},
      {CallCount("NOT_FOUND", "FindPath"), 1},
      {CallCount("OK", "MoveObstacle"), 1},
      {"airlane_paths_total{status=\"complete\"}", 4},
      {"airlane_paths_total{status=\"unreachable\"}", 0},
      {"airlane_queue_wait_seconds_count", 4},
      {"airlane_search_duration_seconds_count", 4},
      {"airlane_search_expansions_sum", below.expansions + above.expansions},
      {"airlane_obstacle_updates_total{operation=\"add\"}", 1},
      {"airlane_obstacle_updates_total{operation=\"move\"}", 1},
      {"airlane_obstacle_updates_total{operation=\"remove\"}", 1},
      {"airlane_rebuild_duration_seconds_count", 3},
      {"airlane_rebuilt_chunks_total",
       added.rebuilt_chunks + moved.rebuilt_chunks + removed.rebuilt_chunks},
      {"airlane_queue_depth", 0},
      {"airlane_busy_workers", 0},
      {"airlane_worlds", 1},
      {"airlane_obstacles", 0},
      {"airlane_map_memory_bytes{map=\"w\"}",
       client.GetMap("w").value().memory_bytes}};
  for (const auto& [series, value] : expected) {
    EXPECT_EQ(server.Metric(series), value) << series;
  }

  // Worker use counts more than searches.
  const double busy = server.Metric("airlane_worker_busy_seconds_total");
  EXPECT_GE(busy, server.Metric("airlane_search_duration_seconds_sum"));
  ASSERT_THAT(
      client.Query("w", Cast{.from = kAcross.start, .to = kAcross.goal}),
      IsOk());
  EXPECT_GT(server.Metric("airlane_worker_busy_seconds_total"), busy);

  const Outcome lint = RunPromtool({"check", "metrics"}, server.Scrape());
  EXPECT_EQ(lint.exit_code, 0) << lint.err;
}

TEST(Service, ABatchGetsTheEnginesAnswersInOrder) {
  LiveServer server({"--workers", "3"});
  const MapPtr map = TwoRooms({0, 1});
  server.Host("w", map);
  std::vector<PathRequest> requests;
  requests.reserve(600);
  for (uint32_t i = 0; i < 600; ++i) {
    requests.push_back({.start = {i % 67, 5, 5},
                        .goal = {60, i % 61, i % 59},
                        .radius = i % 3,  // 2 is above every layer.
                        .snap_distance = 1.5 * (i % 4),
                        .goal_tolerance = i % 7 == 0 ? 3.0 : 0,
                        .max_expansions = i % 5 == 0 ? 2U : 0,
                        .allow_partial = i % 2 == 0});
  }
  const std::vector<Path> paths =
      server.client().FindPaths("w", requests).value().value;
  for (size_t i = 0; i < requests.size(); ++i) {
    ASSERT_TRUE(
        SameAnswer(paths[i], Pathfinder().Find(Snapshot(map), requests[i])))
        << i;
  }
  EXPECT_THAT(server.client().FindPaths("w", {}), IsOk());
}

TEST(Service, EachMistakeGetsItsCode) {
  LiveServer server;
  Client& client = server.client();
  server.Host("w", TwoRooms());
  const std::string file = EncodeAirmap(*TwoRooms()).value();
  EXPECT_THAT(client.UploadMap("w", file.substr(0, file.size() / 2)),
              IsInvalid("truncated"));
  EXPECT_THAT(client.UploadMap("w", ""), IsInvalid("empty"));
  EXPECT_THAT(Client("127.0.0.1:99999").ListMaps(), IsInvalid("1 to 65535"));
  EXPECT_THAT(client.GetMap("x"),
              Fails(StatusCode::kNotFound, "map is named \"x\""));
  EXPECT_THAT(client.DeleteMap("w"),
              Fails(StatusCode::kFailedPrecondition, "in use"));
  EXPECT_THAT(client.CreateWorld("w", "w"),
              Fails(StatusCode::kAlreadyExists, "\"w\""));
  EXPECT_THAT(client.CreateWorld("y", "x"),
              Fails(StatusCode::kNotFound, "\"x\""));
  EXPECT_THAT(client.GetWorld("not\xff"
                              "text"),
              IsInvalid("world id"));
  EXPECT_THAT(client.ListObstacles("x"),
              Fails(StatusCode::kNotFound, "world is named \"x\""));
  EXPECT_THAT(client.Apply("w", AddObstacle{"a", Sphere{NAN}, {}}),
              IsInvalid("sphere radius"));
  EXPECT_THAT(client.Apply("w", RemoveObstacle{"a"}),
              Fails(StatusCode::kNotFound, "\"a\""));
  EXPECT_THAT(client.FindPath("w", {.goal = {0, NAN, 0}}), IsInvalid("goal"));
  EXPECT_THAT(client.FindPaths("w", std::vector<PathRequest>(4097)),
              IsInvalid("at most 4096"));
  EXPECT_EQ(client.GetWorld("w").value().revision.number, 0);
  EXPECT_EQ(client.FindPath("w", kAcross).value().value.status,
            PathStatus::kComplete);
}

TEST(Service, KeepsALargeMapAcrossAKill) {
  // Random coordinates do not compress, so the file outgrows a gRPC message.
  Level level;
  std::mt19937 random;
  const auto far = [&] {
    return Vec3(100) + Vec3(random(), random(), random()) / 3e9;
  };
  while (level.triangles.size() < 90'000) {
    level.triangles.push_back({{far(), far(), far()}});
  }
  const std::string file = EncodeAirmap(*BakeIn(Vec3(64), level)).value();
  ASSERT_GT(file.size(), 4 << 20);

  const TempDirectory data;
  std::string hash;
  {
    LiveServer server({"--data-dir", data / "d"});
    hash = server.client().UploadMap("big", file).value().content_hash;
    server.process().Signal(SIGKILL);
  }
  LiveServer server({"--data-dir", data / "d"});
  EXPECT_EQ(server.client().CreateWorld("w", "big").value().map.content_hash,
            hash);
}

TEST(Service, RefusesAPortThatIsTaken) {
  const LiveServer first;
  for (const auto& [grpc, metrics] :
       {std::pair<std::string, std::string>(first.address(), "127.0.0.1:0"),
        {"127.0.0.1:0", first.metrics_address()}}) {
    const Outcome second =
        RunServer({"--listen", grpc, "--metrics-listen", metrics});
    EXPECT_EQ(second.exit_code, 1);
    EXPECT_THAT(second.err, HasSubstr("Address already in use"));
  }
  EXPECT_THAT(
      Process({kAirlaneServer, "--listen", "127.0.0.1:99999"}).Wait().err,
      HasSubstr("HOST:PORT"));
  EXPECT_EQ(Process({kAirlaneServer, "--workers", "0"}).Wait().exit_code, 2);
}

}  // namespace
}  // namespace airlane
