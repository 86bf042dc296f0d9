// The `airlane` program: main(), and the options of the commands that find
// paths.

#include <iostream>
#include <new>

#include "client/cli/commands.h"
#include "client/cli/request_options.h"
#include "client/cli/syntax.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "server/process/program.h"

namespace airlane {
namespace {

void DeclareInspect(CommandLine& line) {
  auto& inspect = line.Keep<InspectArguments>();
  CLI::App& command = line.Command(
      line.root(), "inspect", "Describe an .airmap, or draw it for an editor",
      [&] { return RunInspect(inspect, line.printer()); });
  command.add_option("MAP", inspect.map_file, "An .airmap")->required();
  AddInRange(command, "--regions", inspect.most_regions, 0, 1e9,
             "How many connected regions to list")
      ->capture_default_str();
  CLI::Option* file = command.add_option("--export", inspect.export_file,
                                         "A .gltf, .glb or .obj to write");
  file->type_name("FILE");
  command
      .add_option("--show", inspect.shown,
                  "What to export (default: voxels, and any paths)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"voxels", "boxes", "paths"}))
      ->needs(file);
  AddBox(command, "--within", inspect.within, "The part to export")
      ->needs(file);
  CLI::Option* from =
      AddEndpoints(command, inspect.queries.request)->needs(file);
  from->each(
      [&](const std::string& /*point*/) { inspect.has_endpoints = true; });
  AddQueryOptions(command, inspect.queries)->needs(file)->excludes(from);
  AddCurveOptions(line, command, inspect.queries.request);
}

void AddLocalObstacles(CLI::App& command, std::vector<Edit>& obstacles) {
  const auto add = [&obstacles](const Numbers& n, Shape shape) {
    obstacles.emplace_back(
        AddObstacle{absl::StrCat("obstacle-", obstacles.size() + 1),
                    std::move(shape),
                    {{n[0], n[1], n[2]}}});
  };
  for (CLI::Option* option :
       {AddNumbers(command, "--sphere-at", "X,Y,Z,RADIUS",
                   "An obstacle on the map, for this command; may be repeated",
                   [add](const Numbers& n) { add(n, Sphere{n[3]}); }),
        AddNumbers(command, "--box-at", "X,Y,Z,SX,SY,SZ",
                   "The same for a box with these side lengths",
                   [add](const Numbers& n) {
                     add(n, Cuboid{{n[3], n[4], n[5]}});
                   })}) {
    option->trigger_on_parse()->needs("--map");
  }
}

void DeclareRoute(CommandLine& line) {
  auto& route = line.Keep<RouteArguments>();
  CLI::App& command =
      line.RemoteCommand(line.root(), "route", "Find paths", [&] {
        return RunRoute(line.ClientUnless(route.target.map_file), route,
                        line.printer());
      });
  AddTargetOptions(line, command, route.target);
  AddLocalObstacles(command, route.obstacles);
  CLI::Option* from = AddEndpoints(command, route.queries.request);
  CLI::Option* file = AddQueryOptions(command, route.queries);
  line.RequireOneOf(command, {from, file});
  AddPoints(
      command, "--earlier", route.queries.request.earlier_path,
      "A point of the last path, to keep where it is free; may be repeated")
      ->needs(from);
  AddPoint(command, "--group-to", route.group_goal,
           "Fly the rows' starts to this goal, as a group")
      ->needs(file);
  AddCurveOptions(line, command, route.queries.request);
  AddWalkingOptions(command, route.queries.request);
  AddSearchOptions(command, route.queries.request.search);
  command
      .add_flag("--trace", route.queries.request.trace,
                "Give the cells expanded, and the path before smoothing")
      ->group("Search");
  AddInRange(command, "--batch", route.batch, 1, limits::kPathsPerBatch,
             "Paths a call, or in a group (default: 128)");
  AddInRange(command, "--threads", route.threads, 1, limits::kThreads,
             "Default: 1");
}

void DeclareFly(CommandLine& line) {
  auto& fly = line.Keep<FlyArguments>();
  CLI::App& command = line.RemoteCommand(
      line.root(), "fly", "Fly an agent for each row of a query file", [&] {
        return RunFly(line.ClientUnless(fly.target.map_file), fly,
                      line.printer());
      });
  AddMapOrWorld(line, command, fly.target);
  AddQueryOptions(command, fly.queries)->required();
  AddInRange(command, "--seconds", fly.seconds, 0.001, 1e6,
             "How much of the game's time to run")
      ->required();
  command.add_option("--speed", fly.speed,
                     "The top speed (default: 12 radii a second)");
  command.add_option("--acceleration", fly.acceleration,
                     "The most (default: 40 radii a second, each second)");
  AddAircraftLimits(command,
                    [&curve = fly.queries.request.curve]() -> CurveRequest& {
                      return curve ? *curve : curve.emplace();
                    });
  command.get_option("--turn-radius")->needs("--min-speed");
  AddInRange(command, "--tick-rate", fly.tick_rate, 0.1, 1000,
             "Steps a second (default: 30)");
  AddInRange(command, "--delay", fly.delay, 0, limits::kAgentDelay,
             "Apply each step this many ticks late (default: 0)");
  command
      .add_flag_callback(
          "--walk", [&] { fly.queries.request.locomotion = Locomotion::kWalk; },
          "Go on foot; points are at the feet")
      ->group("Walking");
  AddWalkerChoice(command, fly.queries.request.walker);
}

void DeclareCompare(CommandLine& line) {
  // Used if there is no --setting. Each differs from the default in one or two
  // options.
  static constexpr const char* kUsualSettings[] = {
      "default",
      "weight=1",
      "heuristic=euclidean",
      "heuristic=manhattan",
      "algorithm=greedy",
      "algorithm=dijkstra",
      "unit-cost",
      "bias=1",
      "smoothing=string",
      "smoothing=none",
      "waypoints=centers,smoothing=none",
      "graph=leaves",
      "graph=leaves,waypoints=centers",
      "graph=voxels"};
  auto& compare = line.Keep<CompareArguments>();
  const auto add = [&](const std::string& setting) {
    compare.settings.emplace_back(setting, ParseSetting(setting));
  };
  CLI::App& command =
      line.Command(line.root(), "compare",
                   "Run queries under several search settings", [&, add] {
                     if (compare.settings.empty()) {
                       for (const char* setting : kUsualSettings) add(setting);
                     }
                     return RunCompare(compare, line.printer());
                   });
  command.add_option("--map", compare.map_file, "An .airmap")->required();
  CLI::Option* from = AddEndpoints(command, compare.queries.request);
  line.RequireOneOf(command, {from, AddQueryOptions(command, compare.queries)});
  command
      .add_option_function<std::string>(
          "--setting", add,
          "Search options of `route`, such as graph=leaves,unit-cost, or "
          "`default`; may be repeated (default: a survey of them)")
      ->type_name("OPTIONS")
      ->trigger_on_parse();
}

void DeclareCheck(CommandLine& line) {
  auto& world = line.Keep<std::string>();
  auto& route = line.Keep<Route>();
  CLI::App& command = line.RemoteCommand(
      line.root(), "check", "Tell whether a route is free", [&] {
        AIRLANE_ASSIGN_OR_RETURN(
            const auto reply,
            line.client().CheckPaths(world, std::span(&route, 1)));
        line.printer().Show(reply.value.front(), reply.revision);
        return absl::OkStatus();
      });
  command.add_option("--world", world, "The world's id")->required();
  AddPoints(command, "--point", route.points,
            "The route's next point; give two or more")
      ->required();
  command
      .add_option("--time", route.times,
                  "When it is at the next point, to check scheduled bodies too")
      ->allow_extra_args(false);
  AddAgentOptions(command, route.radius, route.ignore, route.forbidden_zones);
}

// Returns the --agents option.
CLI::Option* AddSwarmOptions(CLI::App& command, SwarmOptions& swarm) {
  const auto section = HelpSection(command, "Swarm");
  CLI::Option* agents = AddInRange(
      command, "--agents", swarm.agents, 1, 1e6,
      "Fly this many agents on tick streams, in clones of the world");
  const auto add = [&](const char* name, auto& value, double least, double most,
                       const char* help) {
    AddInRange(command, name, value, least, most, help)
        ->needs(agents)
        ->capture_default_str();
  };
  add("--worlds", swarm.worlds, 1, 1e4, "Clones to spread them over");
  add("--obstacles", swarm.obstacles, 0, 1e4, "Moving obstacles in each");
  add("--tick-rate", swarm.tick_rate, 0.1, 1000, "Ticks a second");
  add("--repath", swarm.repath_seconds, 0, 1e4,
      "Seconds between an agent's requests; 0 is every tick");
  add("--verify", swarm.verified_share, 0, 1, "The share of paths to check");
  return agents;
}

void DeclareLoad(CommandLine& line) {
  auto& load = line.Keep<LoadArguments>();
  LoadOptions& replay = load.replay;
  CLI::App& command = line.RemoteCommand(
      line.root(), "load",
      "Load-test a server or a map, with a file's queries or with a swarm",
      [&] {
        return RunLoad(line.ClientUnless(load.map_file), load, line.printer());
      });
  line.RequireOneOf(
      command,
      {command.add_option("--map", load.map_file,
                          "An .airmap to use, with no server"),
       command.add_option("--world", replay.world, "A world on the server")});
  AddInRange(command, "--duration", replay.duration_seconds, 0.001, 1e7,
             "In seconds")
      ->required();
  CLI::Option* ramp = AddInRange(
      command, "--ramp", load.ramp_p99_ms, 0.001, 1e6,
      "Find the highest rate that holds this p99, in steps of --duration");
  ramp->type_name("MS");
  command.add_option("--report", load.report_file, "Write a page of plots")
      ->type_name("FILE.html");
  CLI::Option* queries = AddQueryOptions(command, load.queries);
  AddCurveOptions(line, command, load.queries.request);
  CLI::Option* agents = AddSwarmOptions(command, load.swarm);
  line.RequireAnyOf(command, {queries, agents});

  const auto section = HelpSection(command, "Replay of --queries");
  const auto add = [&](const char* name, auto& value, double least, double most,
                       const char* help) {
    return AddInRange(command, name, value, least, most, help)
        ->excludes(agents);
  };
  CLI::Option* rate =
      add("--rate", replay.rate, 0.001, 1e8,
          "Paths a second, on a fixed schedule (default: as fast as answered)");
  add("--concurrency", replay.concurrency, 1, 10'000,
      "Calls in flight when there is no --rate (default: 8)")
      ->excludes(rate)
      ->excludes(ramp);
  add("--batch", replay.batch, 1, limits::kPathsPerBatch,
      "Paths a call (default: 1)");
  add("--moves", replay.moves, 0, 1e6,
      "Obstacle moves a second, among 100 spheres");
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  airlane::SetUpProgram();
  airlane::CommandLine line;
  airlane::DeclareBake(line);
  airlane::DeclareInspect(line);
  airlane::DeclareMap(line);
  airlane::DeclareWorlds(line);
  airlane::DeclareAlterations(line);
  airlane::DeclareRoute(line);
  airlane::DeclareFly(line);
  airlane::DeclareCheck(line);
  airlane::DeclareQuery(line);
  airlane::DeclareCompare(line);
  airlane::DeclareLoad(line);
  airlane::DeclareView(line);
  airlane::DeclareBackups(line);
  airlane::AddHelpExamples(line.root());
  return line.Run(argc, argv);
} catch (const std::bad_alloc&) {
  std::cerr << "airlane: out of memory\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "airlane: " << error.what() << '\n';
  return 1;
}
