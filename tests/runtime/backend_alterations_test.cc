// Parts, holes, links and tiles, on every kind of back end.

#include "tests/runtime/backends.h"
#include "tests/support/altered.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

TEST_P(Backends, APartKeepsTheMapThatItWasGiven) {
  Level plug;
  plug.solids.push_back(BoxBetween(Vec3(-6), Vec3(6)));
  const MapInfo map = client().BakeMap("plug", plug, {}).value();
  EXPECT_THAT(client().Apply("w", AddPart{"a", "typo"}),
              Fails(absl::StatusCode::kNotFound, "typo"));
  ASSERT_THAT(client().Apply("w", AddPart{"a", "plug", {Vec3(32)}}), IsOk());
  ASSERT_THAT(client().DeleteMap("plug"), IsOk());
  const std::string copy = PartMapName(map.content_hash);
  EXPECT_THAT(client().DeleteMap(copy),
              Fails(absl::StatusCode::kFailedPrecondition, "in use"));
  EXPECT_THAT(client().UploadMap(copy, client().DownloadMap("w").value()),
              IsInvalid("is kept for"));

  ASSERT_THAT(client().CreateWorld("twin", "w"), IsOk());
  ASSERT_THAT(
      client().ApplyBatch("twin", client().ListAlterations("w").value().value),
      IsOk());
  EXPECT_EQ(client().FindPath("twin", kThroughTheDoor).value().value.status,
            PathStatus::kUnreachable);
}

TEST_P(Backends, TrackedPathsHearOfHolesAndLinks) {
  Level level;
  level.solids.push_back(BoxBetween({30, 0, 0}, {34, 64, 64}));
  Host("sealed", BakeIn(Vec3(64), level));
  WorldLink& link = loop_.Join("sealed");
  PathAsk ask{
      .request = kThroughTheDoor, .agent = 1, .tracking = Tracking::kRepath};
  ask.request.links = true;
  const auto next_path = [&] {
    link.Flush();
    return Await<PathAnswer>(link).All<PathAnswer>().at(0).path.value();
  };
  link.Ask(ask);
  EXPECT_EQ(next_path().status, PathStatus::kUnreachable);
  link.Update(AddHole{"breach", Sphere{5}, {{32, 40, 40}}});
  EXPECT_EQ(next_path().status, PathStatus::kComplete);
  link.Update(AddLink{"portal", {10, 5, 5}, {50, 5, 5}, 1});
  EXPECT_EQ(next_path().links.size(), 1);
  link.Update(RemoveLink{"portal"});
  EXPECT_GT(next_path().length, 90);
  link.Update(RemoveHole{"breach"});
  EXPECT_EQ(next_path().status, PathStatus::kUnreachable);
}

TEST_P(Backends, ATrackedPathGoesOnWhenItsTileIsLoaded) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  EXPECT_EQ(client().UploadMapFile("strip", tiled.path).value().tiles.size(),
            4);
  ASSERT_THAT(client().CreateWorld("strip", "strip"), IsOk());
  WorldLink& link = loop_.Join("strip");
  link.Ask({.request = {.start = {4, 8, 16}, .goal = {124, 8, 16}},
            .agent = 1,
            .tracking = Tracking::kRepath});
  for (int x = 0; x <= 4; ++x) {
    link.Flush();
    const Path path =
        Await<PathAnswer>(link).All<PathAnswer>().at(0).path.value();
    const std::string tile = x < 4 ? absl::StrCat("tile-", x, "-0") : "";
    EXPECT_EQ(path.failure.value_or(Failure()).name, tile);
    link.Update(AddPart{tile});
  }
}

TEST_P(Backends, TilesStreamRoundAnAgentWithinTheBudget) {
  // The spheres give each tile over half a MiB.
  Level level;
  for (int x = 32; x < 384; x += 64) {
    level.solids.push_back(Solid::Create(Sphere{28}, {{x, 32, 32}}).value());
  }
  const TiledLevel tiled(
      level, {.voxel_size = 0.5, .bounds = Aabb{Vec3(0), {384, 64, 64}}}, 64);
  ASSERT_GT(client()
                .UploadMapFile("strip", tiled.path)
                .value()
                .tiles.at(0)
                .memory_bytes,
            1 << 19);
  ASSERT_THAT(client().CreateWorld("strip", "strip"), IsOk());
  WorldLink& link = loop_.Join("strip");
  ASSERT_THAT(
      client().Apply("strip", SetStreaming{.distance = 16, .memory_mib = 1}),
      IsOk());
  link.AddAgent(1, Vec3(3), {.max_speed = 40, .max_acceleration = 200});
  link.Order(1, MoveTo{{380, 60, 60}});
  bool has_arrived = false;
  size_t most_loaded = 0;
  ASSERT_TRUE(PlayUntil([&] {
    if (!link.settled()) return false;
    for (const AgentReport& report : link.PollAgents()) {
      for (const AgentEvent& event : report.events) {
        EXPECT_EQ(event.kind, AgentEvent::Kind::kArrived) << event.message;
        has_arrived = true;
      }
    }
    most_loaded =
        std::max(most_loaded,
                 client().ListAlterations("strip").value().value.size() - 1);
    link.StepAgents(0.1);
    link.Flush();
    return has_arrived;
  }));
  EXPECT_EQ(most_loaded, 2);
}

}  // namespace
}  // namespace airlane
