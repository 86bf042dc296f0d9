// Aircraft, schedules and tactics, through the real command and server.

#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

class AheadCommands : public testing::Test {
 protected:
  AheadCommands() {
    const std::string wall = files_.Write(
        "wall.obj", "v 0 -4 -4\nv 0 4 -4\nv 0 4 4\nv 0 -4 4\nf 1 2 3 4\n");
    JsonOf("map bake wall " + wall +
           " --voxel-size 0.5 --radius 0.5 --bounds -40,-4,-40,40,4,40" + at_);
    JsonOf("world create w --map wall" + at_);
  }

  const TempDirectory files_;
  const LiveServer server_;
  const std::string at_ = " --server " + server_.address();
  const std::string in_ = " --world w" + at_;
};

TEST_F(AheadCommands, FlyAnAircraft) {
  const std::string route =
      "route --from -20,0,0 --to 20,0,0 --curve --min-speed 8 --turn-radius 5";
  const Json curve = JsonOf(
      route + " --climb-angle 20 --arrive-heading 0,0,1 --velocity 8,0,0" +
      in_)["curve"];
  EXPECT_EQ(curve["dive_angle"], 20);
  EXPECT_NEAR(curve["headings"].back()[2].get<double>(), 1, 1e-3);
  EXPECT_EQ(curve["banks"].size(), curve["speeds"].size());
  EXPECT_TRUE(JsonOf(route + " --hold" + in_)["curve"].contains("circle"));
  EXPECT_EQ(JsonOf("route --from -3,0,0 --to 20,0,0 --min-speed 8 "
                   "--turn-radius 30 --velocity 8,0,0" +
                   in_)["failure"]["name"],
            "turn_radius");
  ExpectFailure("route --from 1,1,1 --to 2,2,2 --curve --climb-angle 9" + in_,
                2, "--min-speed");

  const std::string rows = files_.Write("jet.queries", "-20 0 0 20 0 0\n");
  EXPECT_EQ(JsonOf("fly --seconds 12 --speed 9 --min-speed 8 --turn-radius 5 "
                   "--queries " +
                   rows + in_)["status"],
            "arrived");
}

TEST_F(AheadCommands, TimeAPathPastABody) {
  const Json set = JsonOf(
      "body set gate --box 1,9,90 --key 10,20,0,0 --key 11,20,20,0" + in_);
  EXPECT_EQ(set["revision"], 1);
  const Json path =
      JsonOf("route --from 10,0,0 --to 30,0,0 --depart 2 --speed 5" + in_);
  EXPECT_EQ(path["times"].size(), path["points"].size());
  EXPECT_EQ(path["times"].front(), 2);
  EXPECT_GT(path["times"].back(), 12);
  const std::string check = "check --point 10,0,0 --point 30,0,0";
  EXPECT_EQ(JsonOf(check + " --time 2 --time 6" + in_)["body"], "gate");
  EXPECT_EQ(JsonOf(check + " --time 12 --time 16" + in_)["free"], true);

  JsonOf("body clock 10.5" + in_);
  const Json listed = JsonOf("body list" + in_);
  EXPECT_EQ(listed["at"], Json::parse("[20, 10, 0]"));
  EXPECT_EQ(listed["keys"].size(), 2);
  JsonOf("body remove gate" + in_);
  ExpectFailure("route --from 1,1,1 --to 2,2,2 --depart 0" + in_, 2, "--speed");
  ExpectFailure("body set a --sphere 1 --key 2,0,0,0 --key 1,0,0,0" + in_, 1,
                "later");
}

TEST_F(AheadCommands, FindCoverAndVantage) {
  const Json cover = JsonOf(
      "query cover --at -5,0,0 --threat -20,0,0 --distance 20 --count 2" + in_);
  EXPECT_EQ(cover["points"].size(), 2);
  EXPECT_GT(cover["points"][0][0], 0);
  EXPECT_EQ(JsonOf("query vantage --at -5,0,0 --target 9,0,0 --near 3 --far 5 "
                   "--count 3" +
                   in_)["points"]
                .size(),
            3);
  ExpectFailure("query cover --at 1,1,1 --distance 3" + in_, 2, "--threat");
}

}  // namespace
}  // namespace airlane
