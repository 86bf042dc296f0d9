// The ways in which a game can host a runtime.

#include <atomic>
#include <filesystem>

#include "engine/runtime/runtime.h"
#include "engine/runtime/scheduling/executor.h"
#include "tests/runtime/backends.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

struct ThreadsRig final : BackendRig {
  Client& client() override { return own_client; }

  Client own_client{Runtime()};
};

struct NoThreadsRig final : BackendRig {
  Client& client() override { return own_client; }
  void Frame() override { runtime.Work(std::chrono::milliseconds(20)); }

  Runtime runtime{{.use_threads = false}};
  Client own_client{runtime};
};

struct JobSystemRig final : BackendRig {
  Client& client() override { return own_client; }
  void Frame() override { runtime.Work(); }

  Executor jobs;
  Runtime runtime{{.run_job = [this](auto job) { jobs.Post(std::move(job)); }}};
  Client own_client{runtime};
};

INSTANTIATE_TEST_SUITE_P(Embedded, Backends,
                         testing::Values(KindOf<ThreadsRig>("threads"),
                                         KindOf<NoThreadsRig>("no_threads"),
                                         KindOf<JobSystemRig>("job_system")));

void CreateWorldOf(Client& client, const std::string& name, const MapPtr& map) {
  client.UploadMap(name, EncodeAirmap(*map).value()).value();
  client.CreateWorld(name, name).value();
}

ptrdiff_t CountThreads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                       {});
}

// Gives the runtime no time at all on each frame, and returns the frames that
// pass before an event of that kind.
template <typename Kind>
int FramesUntil(Runtime& runtime, WorldLink& link, EventLog<GameEvent>& log) {
  int frames = 0;
  for (; log.All<Kind>().empty() && frames < 10'000'000; ++frames) {
    runtime.Work();
    log.Append(link.Poll());
  }
  return frames;
}

TEST(NoThreads, ALongSearchAndALongRebuildAreSpreadOverFrames) {
  const MapPtr map = Cluttered();
  const AddObstacle moon{"moon", Sphere{40}, {Vec3(60)}};
  World twin(map);
  ASSERT_THAT(twin.Apply(DetourWall()), IsOk());
  const ptrdiff_t threads = CountThreads();

  Runtime runtime({.use_threads = false});
  Client client(runtime);
  CreateWorldOf(client, "w", map);
  ASSERT_THAT(client.Apply("w", DetourWall()), IsOk());
  GameLoop loop(client);
  WorldLink& link = loop.Join("w");
  link.Ask({.request = kDetour});
  link.Flush();
  EventLog<GameEvent> log;
  EXPECT_GT(FramesUntil<PathAnswer>(runtime, link, log), 30);
  EXPECT_TRUE(SameAnswer(log.All<PathAnswer>().at(0).path.value(),
                         Find(twin, kDetour)));

  link.Update(moon);
  link.Flush();
  EXPECT_GT(FramesUntil<TickDone>(runtime, link, log), 10);
  EXPECT_LE(CountThreads(), threads);
}

TEST(NoThreads, AnUpdateOrTheEndMayComeWhileOtherWorkIsPaused) {
  Runtime runtime({.use_threads = false});
  Client client(runtime);
  CreateWorldOf(client, "w", BakeIn(Vec3(600)));
  GameLoop loop(client);
  WorldLink& link = loop.Join("w");
  const auto start_rebuild = [&](double x) {
    link.Update(AddObstacle{"moon", Sphere{200}, {{x, 300, 300}}});
    link.Flush();
    for (int frame = 0; frame < 20; ++frame) runtime.Work();
  };
  start_rebuild(300);
  ASSERT_THAT(client.Apply("w", AddObstacle{"rock", Sphere{1}, {Vec3(9)}}),
              IsOk());
  EventLog<GameEvent> log;
  FramesUntil<TickDone>(runtime, link, log);
  EXPECT_EQ(client.GetWorld("w").value().obstacle_count, 2);
  start_rebuild(320);
}

TEST(GameClock, TimesToLiveRunOnIt) {
  Instant now;
  Runtime runtime({.use_threads = false, .clock = [&] { return now; }});
  Client client(runtime);
  CreateWorldOf(client, "w", TwoRooms());
  AddObstacle smoke = Door();
  smoke.time_to_live = std::chrono::hours(1);
  ASSERT_THAT(client.Apply("w", smoke), IsOk());
  const auto obstacles_after = [&](std::chrono::minutes time) {
    now += time;
    runtime.Work(std::chrono::minutes(1));
    return client.ListObstacles("w").value().value;
  };
  EXPECT_EQ(obstacles_after(std::chrono::minutes(59)).at(0).time_to_live,
            std::chrono::minutes(1));
  EXPECT_TRUE(obstacles_after(std::chrono::minutes(1)).empty());
}

TEST(EmbeddedClient, TimesOutAndWaitsForItsCallbacks) {
  const Runtime runtime;
  std::atomic<bool> replied = false;
  {
    Client client(runtime, {.timeout = std::chrono::milliseconds(0)});
    CreateWorldOf(client, "w", TwoRooms());
    EXPECT_THAT(client.FindPath("w", kThroughTheDoor),
                Fails(absl::StatusCode::kDeadlineExceeded, "in time"));
    client.FindPathsAsync("w", std::vector{kThroughTheDoor},
                          [&](const auto&) { replied = true; });
  }
  EXPECT_TRUE(replied);
}

}  // namespace
}  // namespace airlane
