// The real `airlane` command.

#include <csignal>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "engine/format/file.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using testing::HasSubstr;

class CommandLine : public testing::Test {
 protected:
  const TempDirectory files_;
  const std::string level_ = files_.Write(
      "wall.obj", "v 0 -4 -4\nv 0 4 -4\nv 0 4 4\nv 0 -4 4\nf 1 2 3 4\n");
  const std::string queries_ =
      files_.Write("q", "-1 0 0 1 0 0\n-1 1 0 1 0 0\n0 0 0 1 0 0\n");
  const std::string map_ = files_ / "wall.airmap";
  const std::string bake_ = "bake " + level_ + " -o " + map_;
};

TEST_F(CommandLine, BakesAndRoutesWithNoServer) {
  const Json baked = JsonOf("bake --radius 0.5 " + level_ + " -o " + map_ +
                            " --voxel-size 0.5 --radius 1 --up z");
  EXPECT_EQ(baked["triangles"], 2);
  EXPECT_EQ(baked["bounds"], Json::parse("[[-5,-9,-9],[5,9,104]]"));
  EXPECT_EQ(baked["radii"], Json::parse("[0.5,1]"));
  EXPECT_EQ(baked["up"], "z");

  const Json path =
      JsonOf("route --map " + map_ + " --from -3,0,0 --to=3,0,-0.5");
  EXPECT_EQ(path["status"], "complete");
  EXPECT_EQ(path["points"].front(), Json::parse("[-3,0,0]"));
  EXPECT_GT(path["length"], 10);

  const auto rows = JsonLines("route --map " + map_ + " --queries " + queries_ +
                              " --every 2 --threads 3 --snap 0.2");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["status"], "complete");
  EXPECT_EQ(rows[1]["row"], 2);
  EXPECT_EQ(rows[1]["status"], "start_blocked");
}

TEST_F(CommandLine, FliesTheSameWithAndWithoutAServer) {
  JsonOf(bake_ + " --voxel-size 0.25 --radius 0.25");
  const std::string trips =
      files_.Write("trips", "-1 0 0 1 0 0\n-1 1 0 500 0 0\n-2 -1 0 -2 28 0\n");
  const std::string fly =
      "fly --queries " + trips +
      " --seconds 4 --speed 6 --acceleration 20 --tick-rate 20";
  const auto rows = JsonLines(fly + " --map " + map_);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0]["status"], "arrived");
  EXPECT_NEAR(rows[0]["seconds"].get<double>(), 2.2, 0.6);
  EXPECT_EQ(rows[0]["points"].size(), 81);
  EXPECT_EQ(rows[0]["points"][0], Json::parse("[-1,0,0]"));
  EXPECT_EQ(rows[1]["status"], "failed");
  EXPECT_THAT(rows[1]["message"].get<std::string>(), HasSubstr("bounds"));
  EXPECT_EQ(rows[2]["status"], "moving");

  LiveServer server;
  const std::string at = " --server " + server.address();
  JsonOf("map upload m " + map_ + at);
  JsonOf("world create w --map m" + at);
  EXPECT_EQ(JsonLines(fly + " --world w" + at), rows);
  EXPECT_EQ(JsonLines(fly + " --delay 3 --map " + map_)[0]["points"][23],
            rows[0]["points"][20]);
  ExpectFailure(fly + " --radius 3 --map " + map_, 1, "radius");
  ExpectFailure(fly + " --world nowhere" + at, 1, "nowhere");
}

TEST_F(CommandLine, DrivesAServer) {
  LiveServer server;
  const std::string at = " --server " + server.address();
  JsonOf(bake_ + " --voxel-size 0.25");
  const Json uploaded = JsonOf("map upload m " + map_ + at);
  EXPECT_EQ(JsonOf("map get m" + at), uploaded);
  EXPECT_EQ(JsonOf("world create w --map m --ephemeral" + at)["ephemeral"],
            true);
  const std::string route = "route --from -1,0,0 --to 1,0,0";
  EXPECT_EQ(JsonOf(route + " --world w" + at)["points"],
            JsonOf(route + " --map " + map_)["points"]);

  EXPECT_EQ(
      JsonOf(
          "obstacle add a --world w --at 9,9,9 --box 1,2,3 --rotation 0,1,0,1" +
          at)["revision"],
      1);
  EXPECT_GT(
      JsonOf("obstacle move a --world w --at -1,0,0" + at)["rebuilt_chunks"],
      0);
  const Json listed = JsonOf("obstacle list --world w" + at);
  EXPECT_EQ(listed["box"], Json::parse("[1,2,3]"));
  EXPECT_EQ(listed["at"], Json::parse("[-1,0,0]"));
  EXPECT_EQ(listed["rotation"], Json::parse("[0,1,0,1]"));
  EXPECT_THAT(Airlane(route + " --world w" + at).out,
              HasSubstr("start_blocked"));
  EXPECT_EQ(JsonOf("obstacle remove a --world w" + at)["revision"], 3);
  ExpectFailure("obstacle remove a --world w" + at, 1,
                "no obstacle is named \"a\" [NOT_FOUND]");

  EXPECT_EQ(JsonOf("world list" + at)["revision"], 3);
  EXPECT_EQ(JsonOf("world delete w" + at)["revision"], 3);
  JsonOf("map delete m" + at);
  EXPECT_THAT(JsonLines("map list" + at), testing::IsEmpty());

  server.process().Signal(SIGTERM);
  server.process().Wait();
  ExpectFailure("map list" + at, 1,
                "cannot reach the server at " + server.address());
}

TEST_F(CommandLine, TellsErrorsFromWrongUsage) {
  EXPECT_EQ(Airlane("obstacle add --help").exit_code, 0);
  ExpectFailure("", 2, "subcommand");
  ExpectFailure("swim", 2, "unexpected argument swim");
  ExpectFailure("route --from 0,0,0 --to 1,1,1", 2, "--map or --world");
  ExpectFailure("route --map m --from 0,0 --to 1,1,1", 2, "expected X,Y,Z");
  ExpectFailure("obstacle add a --world w --at 0,0,0 --sphere 1 --box 1,1,1", 2,
                "excludes");
  ExpectFailure("load --world w --queries q --duration nan", 2, "--duration");

  ExpectFailure("map list --server 127.0.0.1:99999", 2, "1 to 65535");

  ExpectFailure(bake_ + " --voxel-size nan", 1, "voxel size");
  ExpectFailure(bake_ + " --voxel-size 0.00001", 1, "GiB of memory");
  ExpectFailure("bake " + level_ + " -o " + level_, 1, "the input itself");
  ExpectFailure(
      "bake " + files_.Write("bad.3dmap", "voxel 2 2 2\n0 0\n") + " -o " + map_,
      1, "bad.3dmap: line 2");
  EXPECT_FALSE(std::filesystem::exists(map_));
  ExpectFailure("route --from 0,0,0 --to 1,1,1 --map " + level_, 1,
                "not an .airmap");
  JsonOf(bake_);
  ExpectFailure("route --from nan,0,0 --to 1,1,1 --map " + map_, 1,
                "start must be finite");
}

TEST_F(CommandLine, TheServerOptionOverridesTheEnvironment) {
  LiveServer named;
  const LiveServer other;
  named.Host("w", TwoRooms());
  const auto list = [](const LiveServer& preset, const std::string& options) {
    std::vector<std::string> command = Command("world list" + options);
    command.insert(command.begin(),
                   {"env", "AIRLANE_SERVER=" + preset.address()});
    return Process(command).Wait().out;
  };
  EXPECT_THAT(list(named, ""), HasSubstr("world w"));
  EXPECT_THAT(list(other, " --server " + named.address()),
              HasSubstr("world w"));
}

TEST_F(CommandLine, WarnsOfARadiusThatFitsNowhere) {
  EXPECT_THAT(
      Airlane(
          bake_ +
          " --voxel-size 0.25 --radius 5 --bounds -5.5,-5.5,-5.5,5.5,5.5,5.5")
          .err,
      HasSubstr("radius 5 fits nowhere"));
  EXPECT_EQ(Airlane(bake_ + " --voxel-size 0.25 --radius 1").err, "");
}

TEST_F(CommandLine, AWriteThatRunsOutOfRoomKeepsTheOldFile) {
  files_.Write("wall.airmap", "old");
  const Outcome outcome =
      Process({"sh", "-c",
               "ulimit -f 1; exec " + std::string(kAirlane) + " " + bake_ +
                   " --radius 0.5 --radius 1"})
          .Wait();
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("File too large"));
  EXPECT_EQ(std::filesystem::file_size(map_), 3);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(files_ / ""), {}),
            3);
}

TEST_F(CommandLine, BakesFiftyKilometresInUnderAHundredMegabytes) {
  std::string city;
  for (const double corner : {50.1, 210.7, 49'600.3, 49'800.9}) {
    for (unsigned i = 0; i < 8; ++i) {
      absl::StrAppendFormat(&city, "v %f %d %f\n", corner + 60 * (i & 1),
                            75 * (i & 2), corner + 15 * (i & 4));
    }
    city +=
        "f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -6 "
        "-2 -4\nf -7 -5 -1 -3\n";
  }
  const Outcome baked =
      Airlane("bake " + files_.Write("city.obj", city) + " -o " + map_ +
              " --voxel-size 0.25 --radius 0.5 --bounds "
              "-3.3,-0.7,-9.1,50001.7,803.9,50007.3");
  ASSERT_EQ(baked.exit_code, 0) << baked.err;
  EXPECT_LT(baked.peak_memory_bytes, 100e6);
  const Json path =
      JsonOf("route --map " + map_ + " --from 10,20,10 --to 49990,20,49990");
  EXPECT_EQ(path["status"], "complete");
  EXPECT_GT(path["points"].size(), 2);
  EXPECT_LT(path["length"], 1.01 * std::hypot(49'980, 49'980));
}

class LoadCommand : public CommandLine {
 protected:
  LoadCommand() { server_.Host("w", TwoRooms()); }

  LiveServer server_;
  const std::string load_ =
      "load --world w --server " + server_.address() + " --queries " +
      files_.Write("far", "5 5 5 60 5 5\n9 50 9 50 9 50\n");
};

TEST_F(LoadCommand, KeepsItsScheduleAndRemovesItsObstacles) {
  const Json report =
      JsonOf(load_ + " --duration 1 --rate 200 --batch 10 --moves 50");
  EXPECT_EQ(report["sent"], 200);
  EXPECT_EQ(report["completed"], 200);
  EXPECT_EQ(report["failed"], 0);
  EXPECT_GT(report["moves"], 0);
  const WorldInfo world = server_.client().GetWorld("w").value();
  EXPECT_EQ(world.obstacle_count, 0);
  EXPECT_EQ(world.revision.number, 2 + report["moves"].get<uint64_t>() / 2);
}

TEST_F(LoadCommand, ShowsAStallInTheTail) {
  Process load(Command(load_ + " --duration 3 --rate 100 --timeout 1 --json"));
  ASSERT_TRUE(Eventually(
      [&] { return server_.Metric("airlane_search_expansions_count") > 1; }));
  server_.process().Signal(SIGSTOP);
  const Json report = Json::parse(load.Wait().out);
  // A tool that waited for each reply would have sent only a few more.
  EXPECT_EQ(report["sent"], 300);
  EXPECT_GT(report["failed"], 0);
  EXPECT_EQ(report["failed"], report["errors"]["DEADLINE_EXCEEDED"]);
  EXPECT_GE(report["latency_ms"]["p999"], 990);
}

TEST_F(LoadCommand, LeavesRefusalsOutOfTheLatency) {
  LiveServer cramped({"--max-queue", "1"});
  cramped.Host("w", TwoRooms());
  const Json report =
      JsonOf("load --world w --duration 0.2 --batch 2 --queries " + queries_ +
             " --server " + cramped.address());
  EXPECT_EQ(report["errors"]["RESOURCE_EXHAUSTED"], report["sent"]);
  EXPECT_EQ(report["latency_ms"]["max"], 0);
}

TEST_F(LoadCommand, TidiesUpWhenInterrupted) {
  Process load(Command(load_ + " --duration 60 --moves 100"));
  ASSERT_TRUE(
      Eventually([&] { return server_.Metric("airlane_obstacles") == 100; }));
  load.Signal(SIGINT);
  EXPECT_THAT(load.Wait().out, HasSubstr("latency: p50"));
  EXPECT_EQ(server_.Metric("airlane_obstacles"), 0);
}

TEST_F(LoadCommand, FliesASwarmAndWritesAReport) {
  const std::string page = files_ / "report.html";
  const Json report = JsonOf(
      "load --world w --agents 90 --worlds 3 --obstacles 100 --duration 2 "
      "--repath 0.5 --verify 1 --report " +
      page + " --server " + server_.address());
  EXPECT_EQ(report["sent"], 360);
  EXPECT_EQ(report["completed"], 360);
  EXPECT_EQ(report["moves"], 3 * 100 * 60);
  EXPECT_GE(report["swarm"]["repaths"], 90);
  EXPECT_GT(report["swarm"]["arrivals"], 0);
  EXPECT_GT(report["swarm"]["verified"], 200);
  EXPECT_EQ(report["swarm"]["unsafe"], 0);
  EXPECT_THAT(ReadFile(page).value(), HasSubstr("Latency over time"));
  EXPECT_EQ(server_.client().ListWorlds().value().size(), 1);
  EXPECT_EQ(server_.client().GetWorld("w").value().revision.number, 0);

  ExpectFailure("load --world w --duration 1", 2, "--queries or --agents");
  ExpectFailure(load_ + " --duration 1 --agents 5 --rate 9", 2, "excludes");
  ExpectFailure(load_ + " --duration 60 --report " + files_ / "no/page", 1,
                "does not exist");
}

TEST_F(LoadCommand, ARampGivesUpOnAP99ThatNoRateHolds) {
  const Json ramp =
      JsonOf(load_ + " --duration 0.1 --rate 4 --ramp 0.001")["ramp"];
  EXPECT_EQ(ramp["highest_rate"], 0);
  EXPECT_EQ(ramp["steps"].size(), 3);
}

TEST_F(CommandLine, KeepsShapesDoorsAndClones) {
  LiveServer server;
  server.Host("w", TwoRooms());
  const std::string at = " --server " + server.address();
  const std::string in_w = " --world w" + at;
  JsonOf("shape register pane --mesh " + level_ + in_w);
  JsonOf(
      "obstacle add door --shape pane --at 32,32,32 --tag glass --ttl 600 "
      "--threshold 0.5" +
      in_w);
  ExpectFailure("obstacle add flat --at 0,0,0 --hull " + level_ + in_w, 1,
                "one plane");
  EXPECT_EQ(JsonOf("shape list" + in_w)["mesh"]["vertices"].size(), 4);
  const Json door = JsonOf("obstacle list" + in_w);
  EXPECT_EQ(door["tags"], Json::array({"glass"}));
  EXPECT_NEAR(door["ttl"].get<double>(), 570, 30);

  const std::string route = "route --from 5,5,5 --to 60,5,5";
  const std::string check =
      "check --point 5,32,32 --point 20,32,32 --point 60,32,32" + in_w;
  EXPECT_EQ(JsonOf(route + in_w)["status"], "unreachable");
  EXPECT_EQ(JsonOf(route + " --ignore-tag glass" + in_w)["status"], "complete");
  EXPECT_EQ(JsonOf(check)["segment"], 1);
  EXPECT_EQ(JsonOf("world clone copy --from w --lease 600" + at)["lease"], 600);
  JsonOf("obstacle disable door" + in_w);
  EXPECT_EQ(JsonOf(check)["free"], true);
  EXPECT_EQ(JsonOf(route + " --world copy" + at)["status"], "unreachable");
}

TEST(Demo, FliesItsNpcs) {
  LiveServer server;
  const Outcome demo =
      Process({BuildPath("bin/airlane-demo"), server.address()}).Wait();
  EXPECT_EQ(demo.exit_code, 0) << demo.err;
  EXPECT_THAT(demo.out,
              testing::ContainsRegex("\n[1-9][0-9][0-9]+ NPCs arrived"));
  EXPECT_GT(server.Metric("airlane_paths_total{status=\"complete\"}"), 500);
  EXPECT_THAT(demo.out, HasSubstr("Wall: 0 of 12 free"));
  EXPECT_EQ(server.Metric("airlane_worlds"), 0);
  EXPECT_TRUE(server.client().ListMaps().value().empty());
}

// None of the files or worlds is there, so an example that parses gives 0 or 1.
TEST(Help, EveryCommandHasExamplesThatParse) {
  const LiveServer server;
  const TempDirectory folder;
  const auto lines_after = [](const std::string& words, const char* title) {
    const std::string help = Airlane(words + " --help").out;
    const size_t begin = std::min(help.find(title), help.size());
    std::vector<std::string> lines = absl::StrSplit(
        help.substr(begin, help.find("\n\n", begin) - begin), "\n  ");
    lines.erase(lines.begin());
    return lines;
  };
  const std::vector<std::string> commands = lines_after("", "Subcommands:");
  ASSERT_GT(commands.size(), 10);
  for (const std::string& line : commands) {
    const std::string name = line.substr(0, line.find(' '));
    const std::vector<std::string> examples = lines_after(name, "Examples:");
    EXPECT_FALSE(examples.empty()) << name;
    for (const std::string& example : examples) {
      std::vector<std::string> command = Command(std::string(
          absl::StripAsciiWhitespace(example.substr(example.find(' ')))));
      command.insert(command.begin(), {"env", "-C", folder / ".",
                                       "AIRLANE_SERVER=" + server.address()});
      EXPECT_LE(Process(command).Wait().exit_code, 1) << example;
    }
  }
}

}  // namespace
}  // namespace airlane
