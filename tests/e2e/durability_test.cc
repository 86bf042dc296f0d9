// One suite, against both stores.

#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "client/sdk/game_loop.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_redis.h"
#include "tests/e2e/live_server.h"
#include "tests/support/altered.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;

class Durability : public testing::TestWithParam<std::string> {
 protected:
  Durability() {
    if (GetParam() == "Redis") flags_ = redis_.emplace().ServerFlags();
    Restart();
    server().Host("w", TwoRooms());
  }

  // After SIGKILL, for Redis too.
  void Restart() {
    const bool was_running = server_.has_value();
    server_.reset();
    if (redis_ && was_running) {
      redis_->Kill();
      redis_->Start();
    }
    server_.emplace(flags_, "127.0.0.1:0", ClientOptions{.retry_time = {}});
  }

  LiveServer& server() { return server_.value(); }
  Client& client() { return server().client(); }

  void Furnish(const std::string& world) {
    const Pose turned{{9, 40, 9}, {0.1, 0.2, 0.3, 0.4}};
    const std::vector<Edit> edits = {
        RegisterShape{"rock",
                      Hull{{{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {0, 0, 3}}}},
        AddObstacle{"a", ShapeName{"rock"}, turned, {"stone"}},
        AddObstacle{.name = "ship",
                    .shape = Sphere{5},
                    .pose = {{20, 20, 20}},
                    .movement_threshold = 2},
        AddObstacle{.name = "off",
                    .shape = Capsule{1, 4},
                    .pose = turned,
                    .enabled = false},
        SetBody{"bird", Sphere{1}, turned, {1, 2, 3}},
        SetBody{.name = "train",
                .shape = Cuboid{{1, 1, 4}},
                .pose = turned,
                .schedule = {.keys = {{0, turned}, {8, {{30, 20, 20}}}},
                             .loop = true}},
        SetClock{11},
        AddZone{"fog", Cuboid{{4, 5, 6}}, turned, {"slow"}}};
    ASSERT_THAT(client().ApplyBatch(world, edits), IsOk());
    ASSERT_THAT(client().Apply(world, MoveObstacle{"ship", {21, 20, 20}}),
                IsOk());
  }

  // All that can be seen of a world, but its revision.
  auto StateOf(const std::string& world) {
    return std::tuple(
        client().ListShapes(world).value().value,
        client().ListObstacles(world).value().value,
        client().ListBodies(world).value().value,
        client().ListZones(world).value().value,
        client().FindPath(world, kThroughTheDoor).value().value.points,
        client().GetWorld(world).value().lease);
  }

  const TempDirectory files_;
  std::vector<std::string> flags_ = {"--data-dir", files_ / "data"};
  std::optional<LiveRedis> redis_;
  std::optional<LiveServer> server_;
};

TEST_P(Durability, AWorldComesBackWholeAndGoesOnCounting) {
  Furnish("w");
  ASSERT_THAT(client().CloneWorld("clone", "w", false, std::chrono::hours(1)),
              IsOk());
  ASSERT_THAT(client().CloneWorld("brief", "w", /*ephemeral=*/true), IsOk());
  ASSERT_THAT(client().CreateWorld("deleted", "w"), IsOk());
  ASSERT_THAT(client().DeleteWorld("deleted"), IsOk());
  const auto before = std::pair(StateOf("w"), StateOf("clone"));
  const Revision revision = client().GetWorld("w").value().revision;

  Restart();
  const std::vector<WorldInfo> worlds = client().ListWorlds().value();
  ASSERT_EQ(worlds.size(), 2);
  EXPECT_EQ(worlds[0].id, "clone");
  EXPECT_EQ(worlds[1].revision, revision);
  EXPECT_EQ(worlds[1].obstacle_count, 3);
  EXPECT_EQ(worlds[1].map.bounds.hi.x, 64);
  EXPECT_THAT(client().DeleteMap("w"),
              Fails(StatusCode::kFailedPrecondition, "in use"));
  EXPECT_THAT(client().CreateWorld("w", "w"),
              Fails(StatusCode::kAlreadyExists, "w"));
  EXPECT_TRUE(std::pair(StateOf("w"), StateOf("clone")) == before);
  EXPECT_EQ(client().Apply("w", Door()).value().revision,
            (Revision{revision.epoch, 3}));
}

TEST_P(Durability, PartsHolesAndLinksSurviveACrashABackupAndAnExport) {
  const TiledLevel tiled(StripLevel(), StripOptions(), 32);
  ASSERT_THAT(client().UploadMapFile("strip", tiled.path), IsOk());
  ASSERT_THAT(client().CreateWorld("altered", "strip"), IsOk());
  const auto upload_rock = [&](double radius) {
    Level rock;
    rock.solids.push_back(Solid::Create(Sphere{radius}, {}).value());
    rock.objects.push_back({"stone", {}, {0, 1}});
    return client()
        .BakeMap("rock", rock, {.radii = {0.5}})
        .value()
        .content_hash;
  };
  // The log will name a map that no longer exists.
  const std::string gone = upload_rock(1);
  ASSERT_THAT(client().Apply("altered", AddPart{"a", "rock"}), IsOk());
  ASSERT_THAT(
      client().Apply("altered", AddHole{.name = "off", .object = "stone"}),
      IsOk());
  upload_rock(4);
  const std::vector<Edit> edits = {
      AddPart{"tile-0-0"},
      AddPart{"tile-1-0"},
      AddPart{"tile-2-0"},
      AddPart{"a", "rock", {{20, 8, 16}}},
      AddPart{"b", "rock"},
      MovePart{"b", {80, 8, 16}},
      RemoveHole{"off"},
      AddHole{"tunnel", Cuboid{{12, 4, 4}}, {{64, 8, 16}}},
      AddLink{"hop", {36, 8, 16}, {50, 8, 16}, 0},
      SetStreaming{.distance = 7}};
  ASSERT_THAT(client().ApplyBatch("altered", edits), IsOk());
  ASSERT_THAT(client().DeleteMap(PartMapName(gone)), IsOk());
  upload_rock(2);
  const auto state_in = [](Client& its) {
    const Path path =
        its.FindPath("altered", {.start = {4, 8, 16}, .goal = {124, 8, 16}})
            .value()
            .value;
    const Path linked =
        its.FindPath("altered",
                     {.start = {4, 8, 16}, .goal = {90, 8, 16}, .links = true})
            .value()
            .value;
    return std::tuple(its.ListAlterations("altered").value().value.size(),
                      path.points, path.message, linked.points, linked.links);
  };
  const auto before = state_in(client());
  EXPECT_EQ(std::get<0>(before), 8);
  EXPECT_EQ(std::get<4>(before).size(), 1);

  Restart();
  EXPECT_EQ(state_in(client()), before);
  LiveServer restored;
  JsonLines(absl::StrCat("backup ", files_ / "backup", " --server ",
                         server().address()));
  JsonLines(absl::StrCat("restore ", files_ / "backup", " --server ",
                         restored.address()));
  EXPECT_EQ(state_in(restored.client()), before);
  LiveServer imported;
  ASSERT_THAT(imported.client().ImportWorld(
                  "altered", client().ExportWorld("altered").value()),
              IsOk());
  EXPECT_EQ(state_in(imported.client()), before);
  EXPECT_THAT(imported.client().Apply("altered", AddPart{"tile-3-0"}), IsOk());
}

TEST_P(Durability, AWorldKeepsAMapThatHasBeenReplaced) {
  const auto upload = [&](double side) {
    client().UploadMap("w", EncodeAirmap(*BakeIn(Vec3(side))).value()).value();
  };
  upload(20);
  ASSERT_THAT(client().CreateWorld("brief", "w", /*ephemeral=*/true), IsOk());
  upload(30);
  ASSERT_THAT(client().CloneWorld("clone", "brief"), IsOk());

  Restart();
  EXPECT_EQ(client().GetWorld("w").value().map.bounds.hi.x, 64);
  EXPECT_EQ(client().GetWorld("clone").value().map.bounds.hi.x, 20);
  EXPECT_EQ(client().GetMap("w").value().bounds.hi.x, 30);

  // Nothing is left once nothing needs it.
  for (const char* world : {"w", "clone"}) {
    ASSERT_THAT(client().DeleteWorld(world), IsOk());
  }
  ASSERT_THAT(client().DeleteMap("w"), IsOk());
  if (redis_) {
    // The format, the notices, the deletions, and two about the replicas.
    EXPECT_TRUE(Eventually([&] { return redis_->Ask({"DBSIZE"}) == "5"; }));
  } else {
    EXPECT_TRUE(std::filesystem::is_empty(files_ / "data/pinned"));
  }
}

TEST_P(Durability, ALongLogIsCompactedAndStillKnowsItsBatches) {
  const auto batch = [](int round) {
    std::vector<Edit> edits;
    edits.reserve(500);
    for (int i = 0; i < 500; ++i) {
      edits.emplace_back(
          SetBody{absl::StrCat("bird-", i), Sphere{1}, {Vec3(round, i, 0)}});
    }
    return edits;
  };
  Furnish("w");
  for (int round = 1; round <= 200; ++round) {
    ASSERT_THAT(
        client().ApplyBatch("w", batch(round), static_cast<uint64_t>(round)),
        IsOk());
  }
  const auto before = StateOf("w");
  if (redis_) {
    EXPECT_LT(std::stoi(redis_->Ask({"XLEN", "airlane:log:w"})), 100);
  } else {
    server().process().Signal(SIGTERM);
    ASSERT_EQ(server().process().Wait().exit_code, 0);
    // The batches came to 4 MB.
    EXPECT_LT(std::filesystem::file_size(files_ / "data/worlds.sqlite"),
              2'000'000);
  }

  Restart();
  for (const int round : {1, 200}) {
    const EditResult retry =
        client()
            .ApplyBatch("w", batch(round), static_cast<uint64_t>(round))
            .value()
            .value;
    EXPECT_TRUE(retry.repeated);
    EXPECT_EQ(retry.revision, 2 + round);
  }
  EXPECT_TRUE(StateOf("w") == before);
}

TEST_P(Durability, ARefusedBatchStaysRefused) {
  const std::vector<Edit> move = {MoveObstacle{Door().name, Vec3(9)}};
  const auto is_refused = Fails(StatusCode::kNotFound, "door");
  ASSERT_THAT(client().ApplyBatch("w", move, 7), is_refused);
  Restart();
  ASSERT_THAT(client().Apply("w", Door()), IsOk());
  EXPECT_THAT(client().ApplyBatch("w", move, 7), is_refused);
  EXPECT_EQ(client().ApplyBatch("w", move, 8).value().revision.number, 2);
}

TEST_P(Durability, TimesToLiveAndLeasesRunOnAcrossARestart) {
  AddObstacle door = Door();
  door.time_to_live = milliseconds(1500);
  AddObstacle rock = BoxObstacle("rock", Vec3(50), Vec3(52));
  rock.time_to_live = std::chrono::hours(1);
  ASSERT_THAT(client().ApplyBatch("w", std::vector<Edit>{door, rock}), IsOk());
  ASSERT_THAT(client().CreateWorld("crashed", "w", false, milliseconds(1500)),
              IsOk());

  Restart();
  ASSERT_TRUE(Eventually(
      [&] { return client().GetWorld("w").value().obstacle_count == 1; }));
  EXPECT_LT(client().ListObstacles("w").value().value.at(0).time_to_live,
            rock.time_to_live - milliseconds(1400));
  ASSERT_TRUE(
      Eventually([&] { return client().ListWorlds().value().size() == 1; }));

  Restart();
  EXPECT_EQ(client().ListWorlds().value().size(), 1);
  EXPECT_EQ(client().GetWorld("w").value().revision.number, 2);
}

// Batch n puts all of its obstacles at x = n, so a world shows which it has
// had. AIRLANE_KILL_ROUNDS asks for more rounds.
TEST_P(Durability, KillingLosesNoAcknowledgedBatchAndSplitsNone) {
  constexpr int kObstacles = 40;
  const auto batch = [](uint64_t number) {
    std::vector<Edit> edits;
    edits.reserve(kObstacles);
    for (int i = 0; i < kObstacles; ++i) {
      edits.emplace_back(AddObstacle{absl::StrCat("rock-", i),
                                     Sphere{1},
                                     {Vec3(number, i == 0 ? 5 : 100 + i, 5)}});
    }
    return edits;
  };
  const std::array<std::string, 2> worlds = {"w", "ticked"};
  ASSERT_THAT(client().CreateWorld("ticked", "w"), IsOk());
  const char* asked = std::getenv("AIRLANE_KILL_ROUNDS");
  std::mt19937 random;
  std::array<uint64_t, 2> stored{};
  for (int round = asked == nullptr ? 4 : std::stoi(asked); round > 0;
       --round) {
    std::array<std::atomic<uint64_t>, 2> acknowledged = {stored[0], stored[1]};
    {
      const std::jthread calls([&] {
        while (client().ApplyBatch("w", batch(acknowledged[0] + 1)).ok()) {
          ++acknowledged[0];
        }
      });
      const std::jthread ticks([&](const std::stop_token& stop) {
        GameLoop loop(server().address());
        WorldLink& link = loop.Join("ticked");
        for (uint64_t sent = stored[1]; !stop.stop_requested();) {
          while (sent < acknowledged[1] + 8) {
            for (const Edit& edit : batch(++sent)) link.Update(edit);
            link.Flush();
          }
          loop.WaitUntil(std::chrono::steady_clock::now() + milliseconds(5));
          for (const GameEvent& event : link.Poll()) {
            const auto* done = std::get_if<TickDone>(&event);
            if (done != nullptr && done->applied) {
              acknowledged[1] = done->revision.number;
            }
          }
        }
      });
      const uint64_t more = 2 + random() % 150;
      EXPECT_TRUE(Eventually([&] {
        return acknowledged[0] > stored[0] + more &&
               acknowledged[1] > stored[1] + more;
      }));
      server().process().Signal(SIGKILL);
    }
    Restart();
    for (size_t i = 0; i < worlds.size(); ++i) {
      const auto [obstacles, revision] =
          client().ListObstacles(worlds[i]).value();
      stored[i] = revision.number;
      ASSERT_GE(stored[i], acknowledged[i]);
      ASSERT_EQ(obstacles.size(), kObstacles);
      for (const AddObstacle& each : obstacles) {
        ASSERT_EQ(each.pose.position.x, stored[i]);
      }
    }
  }
  std::cout << stored[0] + stored[1] << " batches were stored\n";
}

TEST_P(Durability, AFullStoreRefusesUpdatesButNotSearches) {
  const auto set_full = [&](bool is_full) {
    if (redis_) {
      redis_->Ask({"CONFIG", "SET", "maxmemory", is_full ? "1" : "0"});
    } else {
      server().process().LimitFileSize(is_full ? 4096 : ~uint64_t{0});
    }
  };
  const char* cause = redis_ ? "OOM" : "worlds.sqlite";
  set_full(true);
  EXPECT_THAT(client().Apply("w", Door()),
              Fails(StatusCode::kUnavailable, cause));
  EXPECT_THAT(client().CreateWorld("other", "w"),
              Fails(StatusCode::kUnavailable, cause));
  EXPECT_THAT(client().CreateWorld("brief", "w", /*ephemeral=*/true), IsOk());
  EXPECT_THAT(client().Apply("brief", Door()), IsOk());

  GameLoop loop(server().address());
  WorldLink& link = loop.Join("w");
  link.Update(Door());
  link.Ask({.request = kThroughTheDoor});
  link.Flush();
  ASSERT_TRUE(Eventually([&] { return link.settled(); }));
  const std::vector<GameEvent> events = link.Poll();
  ASSERT_EQ(events.size(), 3);
  EXPECT_THAT(std::get<TickDone>(events[1]).status,
              Fails(StatusCode::kUnavailable, cause));
  EXPECT_FALSE(std::get<TickDone>(events[1]).applied);
  EXPECT_EQ(std::get<PathAnswer>(events[2]).path.value().status,
            PathStatus::kComplete);
  EXPECT_EQ(std::get<PathAnswer>(events[2]).revision.number, 0);
  EXPECT_EQ(server().Metric("airlane_store_failures_total"), 2);

  set_full(false);
  EXPECT_EQ(client().Apply("w", Door()).value().revision.number, 1);
  Restart();
  EXPECT_EQ(client().GetWorld("w").value().obstacle_count, 1);
  EXPECT_THAT(client().GetWorld("other"),
              Fails(StatusCode::kNotFound, "other"));
}

TEST_P(Durability, ADamagedMapFailsAloneUntilItIsUploadedAgain) {
  const std::string file = EncodeAirmap(*BakeIn(Vec3(20))).value();
  const std::string hash =
      client().UploadMap("spoilt", file).value().content_hash;
  for (const char* world : {"kept", "dropped"}) {
    ASSERT_THAT(client().CreateWorld(world, "spoilt"), IsOk());
  }
  if (redis_) redis_->Ask({"HSET", "airlane:file:" + hash, "0", "rubbish"});
  for (const std::string& copy :
       {std::string("maps/spoilt"), "pinned/" + hash}) {
    files_.Write("data/" + copy + ".airmap", "rubbish");
  }

  Restart();
  EXPECT_THAT(client().FindPath("w", kThroughTheDoor), IsOk());
  EXPECT_THAT(client().FindPath("kept", kThroughTheDoor),
              Fails(StatusCode::kInternal, "upload it again"));
  EXPECT_THAT(client().DeleteWorld("dropped"), IsOk());
  EXPECT_EQ(client().GetMap("spoilt").value().bake.state, MapState::kFailed);
  const std::string there = files_ / "backup --server " + server().address();
  for (const char* command : {"backup ", "restore "}) {
    const Outcome outcome = Airlane(command + there);
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr("lacks spoilt.airmap"));
  }
  EXPECT_EQ(server().Metric("airlane_unloadable_worlds"), 1);

  ASSERT_THAT(client().UploadMap("spoilt", file), IsOk());
  EXPECT_THAT(client().FindPath("kept", kThroughTheDoor), IsOk());
  EXPECT_EQ(server().Metric("airlane_unloadable_worlds"), 0);
}

TEST_P(Durability, BackupsAndExportsMoveToAnotherServer) {
  Furnish("w");
  ASSERT_THAT(client().UploadMap("w", EncodeAirmap(*BakeIn(Vec3(70))).value()),
              IsOk());
  ASSERT_THAT(client().CreateWorld("new", "w", false, std::chrono::hours(1)),
              IsOk());
  ASSERT_THAT(client().CreateWorld("brief", "w", /*ephemeral=*/true), IsOk());
  Furnish("new");
  const auto before = std::pair(StateOf("w"), StateOf("new"));
  const auto there = [&] { return " --server " + server().address(); };
  const std::string backup = files_ / "backup";
  const std::string exported = files_ / "w.airworld";
  EXPECT_EQ(JsonLines("backup " + backup + there()).size(), 3);
  ExpectFailure("backup " + backup + there(), 1, "not empty");
  JsonOf("world export w -o " + exported + there());

  server_.reset();
  if (redis_) redis_->Ask({"FLUSHDB"});
  std::filesystem::remove_all(files_ / "data");
  Restart();
  ExpectFailure("world import x " + backup + "/new.airworld" + there(), 1,
                "no map");
  JsonOf("world import copy " + exported + there());
  // Worlds come back on the backup's map, whatever has its name by now.
  ASSERT_THAT(client().UploadMap("w", EncodeAirmap(*BakeIn(Vec3(20))).value()),
              IsOk());
  JsonLines("restore " + backup + there());
  EXPECT_EQ(client().GetMap("w").value().bounds.hi.x, 20);
  ASSERT_THAT(client().DeleteWorld("new"), IsOk());
  ASSERT_THAT(client().UploadMap("w", ReadFile(backup + "/w.airmap").value()),
              IsOk());
  JsonLines("restore " + backup + there());
  EXPECT_EQ(JsonLines("restore " + backup + there()).back()["kept"], true);

  Restart();
  EXPECT_EQ(client().ListWorlds().value().size(), 3);
  EXPECT_TRUE(std::pair(StateOf("w"), StateOf("new")) == before);
  EXPECT_TRUE(StateOf("copy") == before.first);

  std::string file = ReadFile(exported).value();
  EXPECT_THAT(client().ImportWorld("x", file.substr(0, file.size() - 1)),
              IsInvalid("cut short"));
  EXPECT_THAT(client().ImportWorld("../x", file), IsInvalid("world id"));
  EXPECT_THAT(client().ImportWorld("x", ""), IsInvalid("not an .airworld"));
  file[14] = '2';
  EXPECT_THAT(client().ImportWorld("x", file), IsInvalid("version"));
  std::filesystem::remove(backup + "/INDEX");
  ExpectFailure("restore " + backup + there(), 1, "not a whole backup");
}

// The samples are never written again: each version of a format gets its own.
TEST_P(Durability, WhatVersion1StoredStillOpens) {
  const std::filesystem::path samples = SourcePath("tests/data/stored-1");
  server_.reset();
  if (redis_) redis_->Kill();
  const std::string folder =
      redis_ ? redis_->files() / "appendonlydir" : files_ / "data";
  std::filesystem::remove_all(folder);
  std::filesystem::copy(samples / (redis_ ? "redis" : "directory"), folder,
                        std::filesystem::copy_options::recursive);
  if (redis_) redis_->Start();
  Restart();

  ASSERT_THAT(client().ImportWorld(
                  "copy", ReadFile(samples / "match.airworld").value()),
              IsOk());
  EXPECT_EQ(client().GetWorld("match").value().revision.number, 2);
  EXPECT_EQ(client().GetMap("yard").value().bounds.hi.y, 30);
  for (const char* world : {"match", "copy"}) {
    EXPECT_THAT(client().ListObstacles(world).value().value,
                testing::ElementsAre(AddObstacle{
                    "stone", ShapeName{"rock"}, {{6, 7, 8}}, {"grey"}}));
    EXPECT_THAT(
        client().ListZones(world).value().value,
        testing::ElementsAre(AddZone{"fog", Sphere{4}, {{9, 9, 9}}, {"slow"}}));
    EXPECT_THAT(client().Apply(world, RemoveObstacle{"stone"}), IsOk());
  }
}

INSTANTIATE_TEST_SUITE_P(Store, Durability, testing::Values("Sqlite", "Redis"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace airlane
