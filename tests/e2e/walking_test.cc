// Surfaces, through the real server and the real command.

#include "tests/support/walking.h"

#include "absl/strings/str_cat.h"
#include "client/sdk/foot_arc.h"
#include "engine/spatial/surveyor.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using testing::HasSubstr;

// A floor from the origin to 20, and a wall at x = 10 as far as z = 16.
constexpr const char* kYardObj =
    "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n"
    "v 10 0 0\nv 10 2 0\nv 10 2 16\nv 10 0 16\nf 5 6 7 8\n";

class OnFoot : public testing::Test {
 protected:
  TempDirectory folder_;
  const std::string level_ = folder_.Write("yard.obj", kYardObj);
  const std::string map_ = folder_ / "yard.airmap";
  const std::string settings_ =
      " --voxel-size 0.25 --radius 0.5 --walker 0.4,1.8,0.4";
  const std::string across_ = " --from 2,0,10 --to 18,0,10";
};

TEST_F(OnFoot, TheCommandBakesWalksAndAsks) {
  const Json baked =
      JsonOf("bake " + level_ + " -o " + map_ + settings_ + " --max-slope 30");
  EXPECT_EQ(baked["walkers"][0]["max_slope"], 30);
  EXPECT_GT(baked["walkers"][0]["surface_cells"], 5000);

  const std::string on_map = " --map " + map_;
  const Json walk = JsonOf("route --walk" + on_map + across_);
  EXPECT_EQ(walk["status"], "complete");
  EXPECT_GT(walk["length"], 20);
  EXPECT_EQ(walk["points"][1][1], 0);
  EXPECT_EQ(JsonOf("query length --walk" + on_map + across_)["length"],
            walk["length"]);
  EXPECT_EQ(JsonOf("route --mixed --walk-cost 3" + on_map +
                   across_)["legs"][0]["kind"],
            "take_off");
  EXPECT_THAT(Airlane("route --mixed --walk-cost 3" + on_map + across_).out,
              HasSubstr("  land"));

  const Json field =
      JsonOf("query field --to 18,0,10 --from 12,0,10 --from 10,0,5 --snap 0" +
             on_map)["bearings"];
  EXPECT_NEAR(field[0]["distance"], 6, 0.01);
  EXPECT_EQ(field[1]["status"], "start_blocked");
  EXPECT_EQ(
      JsonOf("query foothold --at 9,1.5,5" + on_map)["footholds"][0]["normal"],
      Json({-1, 0, 0}));
  EXPECT_EQ(JsonOf("query foothold --floors --at 9,1.5,5" +
                   on_map)["footholds"][0]["normal"],
            Json({0, 1, 0}));
  EXPECT_EQ(JsonOf("query landing --at 5,1.5,5 --distance 9 --count 3" +
                   on_map)["landings"]
                .size(),
            3);

  ExpectFailure("bake " + level_ + " -o " + map_ + " --walker 1,2", 2,
                "RADIUS,HEIGHT,STEP");
  ExpectFailure("bake " + level_ + " -o " + map_ + " --walker 1,2,3", 1,
                "must be below its height");
  ExpectFailure("bake " + level_ + " -o " + map_ + " --max-slope 9", 1,
                "needs a --walker");
  ExpectFailure("route --walk --mixed" + on_map + across_, 2, "--mixed");
}

TEST_F(OnFoot, ASceneListsWalkers) {
  const std::string files =
      "[[file]]\npath = \"yard.obj\"\n[[walker]]\nradius = 0.4\nheight = 2\n";
  const Json baked =
      JsonOf("bake " +
             folder_.Write("a.toml", files + "step = 0.5\nmax_slope = 20\n") +
             " -o " + map_);
  EXPECT_EQ(baked["voxel_size"], 0.2);
  EXPECT_EQ(baked["walkers"][0]["max_slope"], 20);
  ExpectFailure("bake " + folder_.Write("b.toml", files) + " -o " + map_, 1,
                "a walker needs");
}

TEST_F(OnFoot, TheServerBakesWalkersAndItsWorldsBlockThem) {
  LiveServer server;
  const std::string at = " --server " + server.address();
  EXPECT_EQ(JsonOf("map bake yard " + level_ + settings_ +
                   at)["walkers"][0]["height"],
            1.8);
  JsonOf("world create w --map yard" + at);
  const std::string walk = "route --walk --world w" + across_ + at;
  EXPECT_EQ(JsonOf(walk)["status"], "complete");
  JsonOf("obstacle add crate --world w --at 10,0.5,18 --box 2,1,4" + at);
  EXPECT_EQ(JsonOf(walk)["status"], "unreachable");
}

TEST_F(OnFoot, EveryFieldCrossesTheWire) {
  const MapPtr map = BakeYard(Yard(), {{0.1, 0.5, 0.1}, kPerson});
  LiveServer server;
  server.Host("w", map);
  Client& client = server.client();
  World twin(map);
  for (const Edit& edit :
       {Edit(BoxObstacle("beam", {9, 1, 3}, {11, 2, 30})),
        Edit(BoxObstacle("me", {1, 0, 9}, {3, 1, 11})),
        Edit(AddZone{"pit", Sphere{2}, {{14, 0, 6}}, {"pit"}})}) {
    ASSERT_THAT(client.Apply("w", edit), IsOk());
    ASSERT_THAT(twin.Apply(edit), IsOk());
  }
  const SnapshotPtr snapshot = twin.snapshot();
  Pathfinder pathfinder;
  const Surveyor surveyor(*snapshot, pathfinder);
  const Ignore me{{"me"}};
  const WalkerChoice person{0.2, 1, 0.5, 50};

  const PathRequest mixed{.start = {2, 0, 10},
                          .goal = {18, 4, 10},
                          .ignore = me,
                          .locomotion = Locomotion::kMixed,
                          .walker = person,
                          .mixed_costs = {3, 2, 1}};
  const Path route = client.FindPath("w", mixed).value().value;
  EXPECT_GT(route.legs.size(), 2);
  EXPECT_TRUE(SameAnswer(route, pathfinder.Find(*snapshot, mixed)));

  const NearestFootholds nearest{{2, 2, 10}, 4, 9, 30, me};
  const std::vector<Foothold> footholds =
      client.Query("w", nearest).value().value.footholds;
  ASSERT_EQ(footholds.size(), 4);
  EXPECT_EQ(footholds, surveyor.Answer(nearest).value().footholds);

  const LandingPlaces places{{14, 0, 6}, 9,      3,  4,      Vec3(5, 5, 5),
                             0.5,        person, me, {"pit"}};
  const std::vector<Landing> landings =
      client.Query("w", places).value().value.landings;
  EXPECT_EQ(landings.size(), 3);
  EXPECT_EQ(landings, surveyor.Answer(places).value().landings);

  const DistanceField field{
      {18, 0, 10}, {{2, 3, 10}, {50, 0, 0}}, 4, person, me, {"pit"}};
  const std::vector<Bearing> bearings =
      client.Query("w", field).value().value.bearings;
  EXPECT_GT(bearings.at(0).distance, 20);
  EXPECT_EQ(bearings, surveyor.Answer(field).value().bearings);
  EXPECT_EQ(
      server.Metric("airlane_spatial_queries_total{kind=\"distance_field\"}"),
      1);

  const FootArc arc =
      FootArc::Create(
          {.from = footholds[0], .to = footholds[3], .lift = 0.1, .ignore = me})
          .value();
  EXPECT_THAT(arc.Lowest(client.QueryBatch("w", arc.Casts()).value().value),
              IsOk());
}

}  // namespace
}  // namespace airlane
