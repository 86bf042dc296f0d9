// airlane: the spelling of the commands about paths.

#include <csignal>
#include <iostream>
#include <new>

#include "client/cli/command_line.h"
#include "client/cli/commands.h"
#include "client/cli/map_syntax.h"
#include "client/cli/world_syntax.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

void AddAgentOptions(CLI::App& command, std::optional<double>& radius,
                     Ignore& ignore) {
  command.add_option("--radius", radius,
                     "The agent's (default: the map's smallest)");
  command
      .add_option("--ignore", ignore.names,
                  "An obstacle to fly through; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--ignore-tag", ignore.tags,
                  "Fly through obstacles with this tag; may be repeated")
      ->type_name("TAG")
      ->allow_extra_args(false);
}

// Returns the --queries option.
CLI::Option* AddQueryOptions(CLI::App& command, QueryArguments& queries) {
  PathRequest& request = queries.request;
  CLI::Option* file =
      command
          .add_option("--queries", queries.file,
                      "A .3dscen, or rows of `sx sy sz gx gy gz`")
          ->type_name("FILE")
          ->check(CLI::Validator(
              [](const std::string& path) {
                return std::string(path.empty() ? "expected a file name" : "");
              },
              ""));
  command.add_option("--every", queries.every, "Take rows 0, N, 2N and so on")
      ->check(Between(1, 1e9))
      ->needs(file);
  AddAgentOptions(command, request.radius, request.ignore);
  command.add_option("--snap", request.snap_distance,
                     "How far a blocked end may move to free space");
  command.add_option("--tolerance", request.goal_tolerance,
                     "Stop this near the goal");
  command
      .add_option("--budget", request.max_expansions,
                  "The most expansions (default: 0, no limit)")
      ->check(Between(0, 4e9));
  command
      .add_option("--max-volumes", request.max_volumes,
                  "The most volumes to be in (default: 0, no limit)")
      ->check(Between(0, 4e9));
  command.add_flag("--partial", request.allow_partial,
                   "Get as near as possible if there is no whole path");
  return file;
}

// Returns the --from option.
CLI::Option* AddEndpoints(CLI::App& command, PathRequest& request) {
  CLI::Option* from = AddPoint(command, "--from", request.start, "The start");
  CLI::Option* to = AddPoint(command, "--to", request.goal, "The goal");
  to->needs(from);
  return from->needs(to);
}

void DeclareInspect(CommandLine& line) {
  auto& inspect = line.Keep<InspectArguments>();
  CLI::App& command = line.Command(
      line.root(), "inspect", "Describe an .airmap, or draw it for an editor",
      [&] { return RunInspect(inspect, line.printer()); });
  command.add_option("MAP", inspect.map_file, "An .airmap")->required();
  command
      .add_option("--regions", inspect.most_regions,
                  "How many connected regions to list")
      ->check(Between(0, 1e9))
      ->capture_default_str();
  CLI::Option* file = command
                          .add_option("--export", inspect.export_file,
                                      "A .gltf, .glb or .obj to write")
                          ->type_name("FILE");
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
}

void DeclareRoute(CommandLine& line) {
  auto& route = line.Keep<RouteArguments>();
  CLI::App& command =
      line.RemoteCommand(line.root(), "route", "Find paths", [&] {
        return route.map_file.empty()
                   ? RunRemoteRoute(line.client(), route, line.printer())
                   : RunLocalRoute(route, line.printer());
      });
  line.RequireOneOf(
      command,
      {command.add_option("--map", route.map_file,
                          "An .airmap to search, with no server"),
       command.add_option("--world", route.world, "A world on the server")});
  command
      .add_option("--min-revision", route.min_revision,
                  "Wait, briefly, for the world to reach it")
      ->check(Between(0, 9e15))
      ->needs("--world");
  CLI::Option* from = AddEndpoints(command, route.queries.request);
  line.RequireOneOf(command, {from, AddQueryOptions(command, route.queries)});
  command.add_option("--batch", route.batch, "Paths a call (default: 128)")
      ->check(Between(1, limits::kPathsPerBatch));
  command.add_option("--threads", route.threads, "Default: 1")
      ->check(Between(1, limits::kThreads));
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
  AddNumbers(
      command, "--point", "X,Y,Z", "The route's next point; give two or more",
      [&](const Numbers& n) { route.points.emplace_back(n[0], n[1], n[2]); })
      ->required()
      ->trigger_on_parse();
  AddAgentOptions(command, route.radius, route.ignore);
}

// Returns the --agents option.
CLI::Option* AddSwarmOptions(CLI::App& command, SwarmOptions& swarm) {
  const auto add = [&](const char* name, auto& value, const char* help,
                       double least, double most) {
    return command.add_option(name, value, help)
        ->check(Between(least, most))
        ->group("Swarm");
  };
  CLI::Option* agents = add(
      "--agents", swarm.agents,
      "Fly this many agents on tick streams, in clones of the world", 1, 1e6);
  for (CLI::Option* option :
       {add("--worlds", swarm.worlds, "Clones to spread them over", 1, 1e4),
        add("--obstacles", swarm.obstacles, "Moving obstacles in each", 0, 1e4),
        add("--tick-rate", swarm.tick_rate, "Ticks a second", 0.1, 1000),
        add("--repath", swarm.repath_seconds,
            "Seconds between an agent's requests; 0 is every tick", 0, 1e4),
        add("--verify", swarm.verified_share, "The share of paths to check", 0,
            1)}) {
    option->needs(agents)->capture_default_str();
  }
  return agents;
}

void DeclareLoad(CommandLine& line) {
  auto& load = line.Keep<LoadArguments>();
  LoadOptions& replay = load.replay;
  CLI::App& command = line.RemoteCommand(
      line.root(), "load",
      "Load-test a server, with a file's queries or with a swarm",
      [&] { return RunLoad(line.client(), load, line.printer()); });
  command.add_option("--world", replay.world, "The world's id")->required();
  command.add_option("--duration", replay.duration_seconds, "In seconds")
      ->required()
      ->check(Between(0.001, 1e7));
  CLI::Option* ramp = command
                          .add_option("--ramp", load.ramp_p99_ms,
                                      "Find the highest rate that holds this "
                                      "p99, in steps of --duration")
                          ->type_name("MS")
                          ->check(Between(0.001, 1e6));
  command.add_option("--report", load.report_file, "Write a page of plots")
      ->type_name("FILE.html");
  CLI::Option* queries = AddQueryOptions(command, load.queries);
  CLI::Option* agents = AddSwarmOptions(command, load.swarm);
  line.RequireAnyOf(command, {queries, agents});

  const auto add = [&](const char* name, auto& value, const char* help,
                       double least, double most) {
    return command.add_option(name, value, help)
        ->check(Between(least, most))
        ->excludes(agents)
        ->group("Replay of --queries");
  };
  CLI::Option* rate =
      add("--rate", replay.rate,
          "Paths a second, on a fixed schedule (default: as fast as answered)",
          0.001, 1e8);
  add("--concurrency", replay.concurrency,
      "Calls in flight when there is no --rate (default: 8)", 1, 10'000)
      ->excludes(rate)
      ->excludes(ramp);
  add("--batch", replay.batch, "Paths a call (default: 1)", 1,
      limits::kPathsPerBatch);
  add("--moves", replay.moves, "Obstacle moves a second, among 100 spheres", 0,
      1e6);
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  // A write past a file size limit then fails, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  airlane::CommandLine line;
  airlane::DeclareBake(line);
  airlane::DeclareInspect(line);
  airlane::DeclareMap(line);
  airlane::DeclareWorld(line);
  airlane::DeclareObstacle(line);
  airlane::DeclareShape(line);
  airlane::DeclareBody(line);
  airlane::DeclareRoute(line);
  airlane::DeclareCheck(line);
  airlane::DeclareLoad(line);
  return line.Run(argc, argv);
} catch (const std::bad_alloc&) {
  std::cerr << "airlane: out of memory\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "airlane: " << error.what() << '\n';
  return 1;
}
