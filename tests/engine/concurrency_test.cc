// Promise 4: searches and updates never wait for each other.

#include <atomic>
#include <thread>

#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/support/latch.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

const AddObstacle kDoor = Door();

// An interrupt that holds its thread in the middle of its work.
struct Pause {
  bool operator()() const {
    reached.Open();
    released.Wait();
    return false;
  }

  mutable Latch reached;
  mutable Latch released;
};

TEST(Concurrency, ASearchEndsWhileAnUpdateIsStuck) {
  World world(TwoRooms());
  Pause pause;
  std::jthread updater([&] { EXPECT_THAT(world.Apply(kDoor, pause), IsOk()); });
  pause.reached.Wait();
  const Path path = Pathfinder().Find(*world.snapshot(), kThroughTheDoor);
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_EQ(path.revision, 0);
  pause.released.Open();
  updater.join();
  EXPECT_EQ(Pathfinder().Find(*world.snapshot(), kThroughTheDoor).status,
            PathStatus::kUnreachable);
}

TEST(Concurrency, AnUpdateAndADeletionPassAStuckSearch) {
  auto world = std::make_unique<World>(TwoRooms());
  Pause pause;
  const std::jthread searcher([&pause, snapshot = world->snapshot()] {
    const Path path =
        Pathfinder().Find(*snapshot, kThroughTheDoor, pause).value();
    EXPECT_EQ(path.status, PathStatus::kComplete);
    EXPECT_EQ(path.revision, 0);
  });
  pause.reached.Wait();
  EXPECT_THAT(world->Apply(kDoor), IsOk());
  world.reset();
  pause.released.Open();
}

TEST(Concurrency, EachPathFitsTheRevisionStampedOnIt) {
  constexpr int kMovesEach = 150;
  World world(TwoRooms({0.5}));
  ASSERT_THAT(world.Apply(kDoor), IsOk());
  ASSERT_THAT(world.Apply(AddObstacle{"ball", Sphere{5}, {{18, 18, 18}}}),
              IsOk());

  // The movers keep pace with the searches, so that the two overlap throughout.
  std::atomic<int> searches = 0;
  std::atomic<int> movers_left = 2;
  const auto move = [&](const std::string& name, const Vec3& home,
                        const Vec3& stride) {
    for (int i = 0; i < kMovesEach; ++i) {
      const int seen = searches;
      EXPECT_THAT(world.Apply(MoveObstacle{
                      name, home + stride * static_cast<double>(i % 3)}),
                  IsOk());
      searches.wait(seen);
    }
    --movers_left;
  };
  const auto search = [&] {
    Pathfinder pathfinder;
    for (uint64_t last = 0; movers_left > 0;
         ++searches, searches.notify_all()) {
      const auto snapshot = world.snapshot();
      PathRequest ghost = kThroughTheDoor;
      ghost.ignore.names = {"door"};
      EXPECT_EQ(pathfinder.Find(*snapshot, ghost).status,
                PathStatus::kComplete);
      const Path path = pathfinder.Find(*snapshot, kThroughTheDoor);
      EXPECT_GE(path.revision, std::exchange(last, snapshot->revision()));
      const bool shut =
          snapshot->obstacles().Find("door")->solid.pose() == kDoor.pose;
      EXPECT_EQ(path.status,
                shut ? PathStatus::kUnreachable : PathStatus::kComplete);
      if (!shut) {
        EXPECT_TRUE(Oracle(*snapshot).IsFlyable(path.points, 0.5));
      }
    }
  };
  {
    const std::jthread threads[] = {
        std::jthread(search), std::jthread(search), std::jthread(search),
        std::jthread(move, "door", kDoor.pose.position, Vec3(0, 12, 0)),
        std::jthread(move, "ball", Vec3(18), Vec3(1, 2, 0))};
  }
  EXPECT_EQ(world.snapshot()->revision(), 2 + 2 * kMovesEach);
}

}  // namespace
}  // namespace airlane
