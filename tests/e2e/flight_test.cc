// Zones, curves, spatial queries and avoidance, through the real server and the
// real command.

#include <future>

#include "absl/strings/str_cat.h"
#include "client/sdk/game_loop.h"
#include "engine/avoidance/avoid.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/spatial/surveyor.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/eventually.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using testing::HasSubstr;

// A world on the server, and its twin in this process.
class Flight : public testing::Test {
 protected:
  Flight() { server_.Host("w", map_); }

  void ApplyToBoth(const Edit& edit) {
    ASSERT_THAT(client_.Apply("w", edit), IsOk());
    ASSERT_THAT(twin_.Apply(edit), IsOk());
  }

  const MapPtr map_ = TwoRooms({0.5});
  World twin_{map_};
  LiveServer server_;
  Client& client_ = server_.client();
  const std::string in_world_ = " --world w --server " + server_.address();
};

TEST_F(Flight, EveryOptionOfAPathCrossesTheWire) {
  const AddZone fog{"fog", Sphere{9}, {{20, 20, 20}}, {"fog"}};
  ApplyToBoth(fog);
  ApplyToBoth(AddZone{"gun", Cuboid{Vec3(6)}, {Vec3(0)}, {"gun"}});
  ApplyToBoth(MoveZone{"gun", {45, 20, 20}});
  EXPECT_EQ(client_.ListZones("w").value().value.front(), fog);
  EXPECT_EQ(client_.GetWorld("w").value().zone_count, 2);

  const PathRequest request{
      .start = {5, 5, 5},
      .goal = {60, 60, 60},
      .zone_costs = {{"fog", 3}},
      .forbidden_zones = {"gun"},
      .altitude = {3, 61},
      .other_goals = {{60, 5, 5}},
      .via = {{10, 30, 10}},
      .margin = 1,
      .curve = CurveRequest{9, 12, 0.7, 1, {0, 0, 4}},
      .search = {Algorithm::kGreedy, Heuristic::kManhattan, 2, true, 0.5,
                 Graph::kLeaves, Waypoints::kCenters,
                 Smoothing::kStringPulling},
      .trace = true};
  const Path path = client_.FindPath("w", request).value().value;
  EXPECT_EQ(path.status, PathStatus::kComplete);
  EXPECT_TRUE(SameAnswer(path, Pathfinder().Find(*twin_.snapshot(), request)));

  const Route through{.points = {{40, 20, 20}, {60, 20, 20}},
                      .forbidden_zones = {"gun"}};
  EXPECT_EQ(client_.CheckPaths("w", std::span(&through, 1)).value().value[0],
            (Blockage{0, "", "gun"}));
}

TEST_F(Flight, QueriesComeSinglyOrInBatchesOfAnyKinds) {
  ApplyToBoth(AddObstacle{"ball", Sphere{2}, {{20, 5, 5}}});
  Pathfinder pathfinder;
  const SnapshotPtr snapshot = twin_.snapshot();
  const Surveyor local(*snapshot, pathfinder);
  const Cast cast{{5, 5, 5}, {60, 6, 5}, 0.25};
  const NearestFree nearest{{31, 5, 5}, 9, true, {.altitude = {7, 9}}};
  const RandomPoints random{7, 20, Aabb{Vec3(0), Vec3(20)},
                            RandomPoints::Reach{Vec3(10), 15}};
  const std::vector<SpatialQuery> queries = {
      cast,
      IsFree{{20, 5, 5}, {.ignore = {{"ball"}}}},
      nearest,
      CanReach{{5, 5, 5}, {32, 5, 5}},
      PathLength{kThroughTheDoor},
      random,
      Cast{.radius = -1}};

  std::promise<Client::AnswersReply> promise;
  client_.QueryBatchAsync("w", queries, [&](Client::AnswersReply reply) {
    promise.set_value(std::move(reply));
  });
  const auto answers = promise.get_future().get().value().value;
  EXPECT_EQ(std::get<Cast::Answer>(answers[0].value()).hit,
            local.Answer(cast).value().hit);
  EXPECT_TRUE(std::get<IsFree::Answer>(answers[1].value()).free);
  EXPECT_EQ(std::get<NearestFree::Answer>(answers[2].value()).point.value(),
            local.Answer(nearest).value().point);
  EXPECT_EQ(std::get<CanReach::Answer>(answers[3].value()).status,
            PathStatus::kGoalBlocked);
  EXPECT_EQ(std::get<PathLength::Answer>(answers[4].value()).length,
            pathfinder.Find(*snapshot, kThroughTheDoor).length);
  EXPECT_EQ(std::get<RandomPoints::Answer>(answers[5].value()).points,
            local.Answer(random).value().points);
  EXPECT_THAT(answers[6], IsInvalid("radius"));

  EXPECT_EQ(client_.Query("w", cast).value().value.hit.value().name, "ball");
  EXPECT_THAT(client_.Query("w", Cast{.radius = -1}), IsInvalid("radius"));
  EXPECT_EQ(server_.Metric("airlane_spatial_queries_total{kind=\"cast\"}"), 2);
}

TEST_F(Flight, AWholeSwarmIsSteeredInOneCall) {
  ApplyToBoth(SetBody{"npc", Sphere{1}, {{12, 12, 12}}, {1, 0, 0}});
  Swarm swarm{.time_step = 0.05,
              .horizon = 1,
              .neighbours = 4,
              .altitude = {.highest = 10.01}};
  ForEachVoxel({Voxel(2), {28, 11, 28}}, 2, [&](const Voxel& at) {
    swarm.agents.push_back({Vec3(at), {0, 1, 0}, Vec3(15) - Vec3(at), 0.6, 5});
  });
  EXPECT_EQ(client_.Avoid("w", swarm).value().value,
            Avoid(*twin_.snapshot(), swarm).value());
  EXPECT_EQ(server_.Metric("airlane_avoidance_agents_total"),
            swarm.agents.size());

  swarm.time_step = 0;
  std::promise<Client::VelocitiesReply> promise;
  client_.AvoidAsync("w", swarm, [&](Client::VelocitiesReply reply) {
    promise.set_value(std::move(reply));
  });
  EXPECT_THAT(promise.get_future().get(), IsInvalid("time_step"));
}

TEST_F(Flight, ARepathKeepsTheVelocityAndSkipsViaPointsThatArePassed) {
  GameLoop loop(server_.address());
  WorldLink& link = loop.Join("w");
  std::vector<Path> paths;
  std::vector<Blockage> blockages;
  const auto await_paths = [&](size_t count) {
    link.Flush();
    return Eventually([&] {
      for (const GameEvent& event : link.Poll()) {
        if (const auto* answer = std::get_if<PathAnswer>(&event)) {
          paths.push_back(answer->path.value());
        }
        if (const auto* blocked = std::get_if<PathBlocked>(&event)) {
          blockages.push_back(blocked->blockage);
        }
      }
      return paths.size() == count;
    });
  };
  link.Ask({.request = {.start = {5, 5, 5},
                        .goal = {5, 55, 55},
                        .forbidden_zones = {"gun"},
                        .via = {{5, 15, 15}, {5, 45, 45}},
                        .curve = CurveRequest()},
            .agent = 1,
            .tracking = Tracking::kRepath});
  ASSERT_TRUE(await_paths(1));
  link.Report(1, {5, 20, 20}, {0, 3, 4});
  link.Update(AddZone{"nest", Sphere{3}, {{5, 35, 35}}, {"gun"}});
  ASSERT_TRUE(await_paths(2));
  EXPECT_EQ(blockages.at(0).zone, "nest");
  ASSERT_EQ(paths[1].via_indices.size(), 1);
  EXPECT_EQ(paths[1].points[paths[1].via_indices[0]], Vec3(5, 45, 45));
  EXPECT_EQ(paths[1].curve.value().speeds[0], 5);
}

TEST_F(Flight, TheCommandManagesZonesAndShapesRoutes) {
  const std::string route = "route --from 5,5,5 --to 25,5,5" + in_world_;
  JsonOf("zone add fog --at 15,5,5 --box 4,200,200 --tag fog" + in_world_);
  EXPECT_EQ(JsonOf("zone list" + in_world_)["tags"], Json::array({"fog"}));
  EXPECT_EQ(JsonOf(route + " --cost fog=3")["cost"], 28);
  EXPECT_EQ(JsonOf(route + " --forbid fog")["status"], "unreachable");
  JsonOf("zone move fog --at 50,5,5" + in_world_);
  EXPECT_EQ(
      JsonOf(route + " --forbid fog --or-to 5,9,5 --or-to 5,8,5")["goal_index"],
      2);
  JsonOf("zone remove fog" + in_world_);

  const Json curve = JsonOf(
      route + " --curve --speed 4 --velocity 0,3,0 --via 15,9,5 --below 12");
  EXPECT_EQ(curve["curve"]["speeds"][0], 3);
  EXPECT_EQ(curve["curve"]["max_speed"], 4);
  EXPECT_EQ(curve["curve"]["within_limits"], true);
  EXPECT_EQ(curve["points"][curve["via_indices"][0].get<size_t>()],
            Json::array({15, 9, 5}));
  EXPECT_EQ(JsonOf(route + " --clearances")["clearances"], Json::array({4.5}));
  const Json traced =
      JsonOf(route + " --graph leaves --algorithm dijkstra --trace");
  EXPECT_EQ(traced["trace"]["cells"].size(), traced["expansions"]);

  ExpectFailure(route + " --speed 3", 2, "--curve");
  ExpectFailure(route + " --cost fog", 2, "TAG=MULTIPLIER");
  ExpectFailure(route + " --cost fog=0.5", 1, "multiplier");
  ExpectFailure(route + " --graph mesh", 2, "--graph");
  ExpectFailure("zone add z --at 0,0,0 --sphere 1" + in_world_, 2, "--tag");
}

TEST_F(Flight, TheCommandQueriesAndComparesWithOrWithoutAServer) {
  const TempDirectory directory;
  const std::string file = directory / "rooms.airmap";
  ASSERT_THAT(WriteFileAtomically(file, EncodeAirmap(*map_).value()), IsOk());
  const std::string ends = " --from 5,5,5 --to 60,5,5";
  for (const std::string& venue : {in_world_, " --map " + file}) {
    const auto query = [&](const std::string& words) {
      return JsonOf(absl::StrCat("query ", words, venue));
    };
    EXPECT_EQ(query("cast --radius 1" + ends)["distance"], 24);
    EXPECT_EQ(query("free --at 32,5,5")["free"], false);
    EXPECT_NEAR(query("nearest --at 31,5,5")["point"][0].get<double>(), 29,
                0.01);
    EXPECT_EQ(query("reach --below 20" + ends)["reachable"], false);
    EXPECT_EQ(query("length" + ends)["length"],
              JsonOf(absl::StrCat("route", ends, venue))["length"]);
    EXPECT_EQ(
        query("random --count 7 --around 5,5,5 --distance 3")["points"].size(),
        7);
    ExpectFailure("query free --at nan,0,0" + venue, 1, "point");
  }

  const std::string compare = absl::StrCat("compare --map ", file, ends);
  const std::vector<Json> rows = JsonLines(
      compare + " --setting default --setting graph=voxels,algorithm=greedy");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["cells"], map_->layers()[0].graph().size());
  EXPECT_EQ(rows[0]["length_ratio"], 1);
  EXPECT_EQ(rows[1]["cells"], 62 * 62 * 56 + 6 * 6 * 6);
  EXPECT_EQ(rows[1]["complete"], 1);
  EXPECT_THAT(Airlane(compare).out, HasSubstr("algorithm=dijkstra"));
  ExpectFailure(compare + " --setting graf=leaves", 2, "graf");
}

}  // namespace
}  // namespace airlane
