// Parts, holes, links and tiles, through the real command and real replicas.

#include "tests/e2e/command.h"
#include "tests/e2e/replicas.h"
#include "tests/support/altered.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

constexpr const char* kWallObj =
    "o Wall\nv 0 -9 -9\nv 0 9 -9\nv 0 9 9\nv 0 -9 9\nf 1 2 3 4\n";

TEST(AlterationCommands, ChangeALevel) {
  const TempDirectory files;
  const LiveServer server;
  const std::string at = " --server " + server.address();
  const std::string in = " --world w" + at;
  JsonOf("map bake wall " + files.Write("wall.obj", kWallObj) +
         " --voxel-size 0.5 --bounds -16,-8,-8,16,8,8" + at);
  JsonOf("world create w --map wall" + at);
  const auto route = [&](const std::string& more = "") {
    return JsonOf("route --from -5,0,0 --to 5,0,0" + more + in);
  };
  EXPECT_EQ(route()["status"], "unreachable");
  const Json hole = JsonOf("hole add gap --at 0,0,0 --sphere 2" + in);
  EXPECT_EQ(hole["revision"], 1);
  EXPECT_GT(hole["micros"], 0);
  EXPECT_EQ(route()["length"], 10);
  JsonOf("hole add gap --object Wall" + in);
  EXPECT_EQ(JsonOf("hole list" + in)["object"], "Wall");
  EXPECT_EQ(route()["length"], 10);
  JsonOf("hole remove gap" + in);

  JsonOf(
      "link add door --from -4,0,0 --to 4,0,0 --cost 1 --two-way --tag magic" +
      in);
  EXPECT_EQ(route(" --links")["links"],
            Json::parse(R"([{"name": "door", "index": 1}])"));
  EXPECT_EQ(route(" --links --forbid-link magic")["status"], "unreachable");
  JsonOf("part add second --map wall --at 4.5,0,0" + in);
  EXPECT_EQ(route(" --links")["status"], "unreachable");
  JsonOf("part move second --at 9,0,0" + in);
  EXPECT_EQ(JsonOf("part list" + in)["moving"], true);
  EXPECT_EQ(route(" --links")["cost"], 3);
  JsonOf("link disable door" + in);
  EXPECT_EQ(JsonOf("link list" + in)["enabled"], false);

  ExpectFailure("hole add x --sphere 2" + in, 2, "--at");
  ExpectFailure("part add x" + in, 1, "needs a map");
  ExpectFailure("part stream" + in, 1, "no tiles");
}

TEST(AlterationCommands, BakeUploadAndDeleteTiles) {
  const TempDirectory files;
  const LiveServer server;
  const std::string at = " --server " + server.address();
  const std::string map = files / "wall.airmap";
  const std::string bake =
      "bake " + files.Write("wall.obj", kWallObj) +
      " --voxel-size 1 --bounds -32,-8,-16,32,8,16 --tile-size 32 -o " + map;
  EXPECT_EQ(JsonOf(bake)["baked_tiles"], 2);
  EXPECT_EQ(JsonOf(bake)["baked_tiles"], 0);
  EXPECT_EQ(JsonOf("route --from -9,0,0 --to 9,0,0 --map " + map)["status"],
            "complete");
  EXPECT_EQ(JsonOf("map upload wall " + map + at)["tiles"].size(), 2);
  EXPECT_EQ(JsonLines("map list" + at).size(), 1);
  EXPECT_EQ(JsonLines("map list --all" + at).size(), 3);
  JsonLines("map download wall -o " + files / "copy.airmap" + at);
  EXPECT_EQ(
      JsonOf("query random --count 3 --map " + files / "copy.airmap")["points"]
          .size(),
      3);
  JsonOf("map delete wall" + at);
  EXPECT_THAT(JsonLines("map list --all" + at), testing::IsEmpty());
  std::filesystem::remove_all(files / "wall.tiles");
  ExpectFailure("map upload wall " + map + at, 1, "tile-0-0");
}

TEST_F(Replicas, BothSeePartsHolesAndLinks) {
  ASSERT_THAT(b().client().GetWorld("w"), IsOk());
  ASSERT_THAT(a().client().BakeMap("ship", ShipLevel(), {}), IsOk());
  const std::vector<Edit> edits = {AddPart{"ship", "ship", {{32, 8, 8}}},
                                   AddHole{"gap", Sphere{6}, {{32, 20, 20}}},
                                   AddLink{"hop", Vec3(20), {40, 20, 20}, 0}};
  const Revision revision =
      a().client().ApplyBatch("w", edits).value().revision;
  const PathRequest request{
      .start = {10, 8, 8}, .goal = {60, 20, 20}, .links = true};
  const Path path = b().client().FindPath("w", request, revision).value().value;
  EXPECT_EQ(path.links.size(), 1);
  EXPECT_TRUE(
      SameAnswer(path, a().client().FindPath("w", request).value().value));
}

}  // namespace
}  // namespace airlane
