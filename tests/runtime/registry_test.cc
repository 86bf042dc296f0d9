#include "engine/runtime/worlds/registry.h"

#include <future>

#include "tests/support/eventually.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;

class Worlds : public testing::Test {
 protected:
  Worlds() { Put(10); }

  void Put(double side) {
    maps_.Put("m", EncodeAirmap(*BakeIn(Vec3(side))).value(), NeverInterrupt)
        .value();
  }

  LiveWorldPtr Create(const WorldSettings& settings) {
    return registry_.CreateWorld(settings, "m").value();
  }

  static std::future<absl::Status> Await(LiveWorld& world,
                                         const Revision& revision) {
    const auto outcome = std::make_shared<std::promise<absl::Status>>();
    world.WhenReached(revision, [outcome](const absl::Status& status) {
      outcome->set_value(status);
    });
    return outcome->get_future();
  }

  MapStore maps_{nullptr, size_t{1} << 30};
  Registry registry_{maps_, Observer::None(), {.max_worlds = 50}};
};

TEST_F(Worlds, FiftyShareOneMapAndAreAllThatMayBe) {
  const LiveWorldPtr first = Create({"0"});
  for (int i = 1; i < 50; ++i) {
    EXPECT_EQ(&Create({std::to_string(i)})->snapshot()->map(),
              &first->snapshot()->map());
  }
  EXPECT_THAT(registry_.CloneWorld({"x"}, "0"),
              Fails(StatusCode::kResourceExhausted, "--max-worlds"));
  ASSERT_THAT(registry_.DeleteWorld("0"), IsOk());
  EXPECT_NE(Create({"0"})->epoch(), first->epoch());
}

TEST_F(Worlds, KeepTheMapThatTheyWereMadeWith) {
  const LiveWorldPtr old = Create({"old"});
  Put(20);
  const auto side = [](const LiveWorldPtr& world) {
    return world->snapshot()->map().grid().bounds().hi.x;
  };
  EXPECT_EQ(side(old), 10);
  EXPECT_EQ(side(registry_.CloneWorld({"clone"}, "old").value()), 10);
  EXPECT_EQ(side(Create({"new"})), 20);
  EXPECT_THAT(registry_.CheckMapUnused("m"),
              Fails(StatusCode::kFailedPrecondition, "in use by world"));
}

TEST_F(Worlds, LastWhileTheirLeaseIsRenewed) {
  const LiveWorldPtr used = Create({.id = "used", .lease = milliseconds(1500)});
  const LiveWorldPtr watched =
      Create({.id = "watched", .lease = milliseconds(2000)});
  ASSERT_TRUE(Eventually([&] {
    return !registry_.UseWorld("used").ok() ||
           !registry_.FindWorld("watched").ok();
  }));
  EXPECT_FALSE(used->closed());
  EXPECT_TRUE(Eventually([&] { return used->closed(); }));
  EXPECT_THAT(registry_.ListWorlds(), testing::IsEmpty());
  EXPECT_THAT(
      registry_.CreateWorld({.id = "w", .lease = milliseconds(-1)}, "m"),
      IsInvalid("lease"));
}

TEST_F(Worlds, DropObstaclesWhoseTimeIsUp) {
  const LiveWorldPtr world = Create({"w"});
  std::vector<Edit> edits;
  for (const int life : {3'600'000, 40, 20}) {
    edits.emplace_back(AddObstacle{.name = std::to_string(life),
                                   .shape = Sphere{1},
                                   .pose = {},
                                   .time_to_live = milliseconds(life)});
    ASSERT_THAT(world->Apply({std::span(edits).last(1)}, NeverInterrupt),
                IsOk());
  }
  const LiveWorldPtr clone = registry_.CloneWorld({"clone"}, "w").value();
  EXPECT_TRUE(Eventually([&] {
    return world->snapshot()->obstacles().size() == 1 &&
           clone->snapshot()->obstacles().size() == 1;
  }));
  EXPECT_GT(world->snapshot()->revision(), 3);
}

TEST_F(Worlds, WaitForARevisionButNotForEver) {
  const LiveWorldPtr world = Create({"w"});
  auto next = Await(*world, {world->epoch(), 1});
  auto far = Await(*world, {0, 9});
  EXPECT_THAT(Await(*world, {world->epoch() + 1, 0}).get(),
              Fails(StatusCode::kFailedPrecondition, "not the same world"));
  EXPECT_EQ(next.wait_for(milliseconds(0)), std::future_status::timeout);
  ASSERT_THAT(world->Apply({std::vector<Edit>{Door()}}, NeverInterrupt),
              IsOk());
  EXPECT_THAT(next.get(), IsOk());
  EXPECT_THAT(far.get(), Fails(StatusCode::kFailedPrecondition, "still at 1"));

  auto doomed = Await(*world, {0, 9});
  ASSERT_THAT(registry_.DeleteWorld("w"), IsOk());
  EXPECT_THAT(doomed.get(), Fails(StatusCode::kNotFound, "deleted"));
}

}  // namespace
}  // namespace airlane
