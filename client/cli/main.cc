// airlane: the spelling of the commands about maps and paths.

#include <csignal>
#include <iostream>
#include <new>

#include "client/cli/command_line.h"
#include "client/cli/commands.h"
#include "client/cli/world_syntax.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

void DeclareBake(CommandLine& line) {
  auto& bake = line.Keep<BakeArguments>();
  CLI::App& command =
      line.Command(line.root(), "bake", "Bake a level into an .airmap",
                   [&] { return RunBake(bake, line.printer()); });
  command.add_option("LEVEL", bake.level, "An .obj or .3dmap file")->required();
  command.add_option("-o,--output", bake.output, "The .airmap to write")
      ->required();
  command.add_option(
      "--voxel-size", bake.voxel_size,
      "In world units (default: a .3dmap's own, or 0.25 for a mesh)");
  command
      .add_option("--radius", bake.options.radii,
                  "An agent radius; repeat it for more layers (default: 0)")
      ->allow_extra_args(false);
  command.add_option("--scale", bake.placement.scale,
                     "World units for each unit of the file");
  AddPoint(command, "--offset", bake.placement.offset, "Added after scaling");
  command
      .add_option_function<std::string>(
          "--up",
          [&](const std::string& axis) {
            bake.up = axis == "z" ? UpAxis::kZ : UpAxis::kY;
          },
          "The up axis to record in the map (default: y)")
      ->check(CLI::IsMember({"y", "z"}));
  AddNumbers(command, "--bounds", "X,Y,Z,X,Y,Z",
             "Where agents may fly: low corner, then high",
             [&](const Numbers& n) {
               bake.options.bounds = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
             });
  command.add_option("--threads", bake.options.threads, "Default: all cores")
      ->check(Between(1, limits::kThreads));
}

void DeclareMap(CommandLine& line) {
  auto& name = line.Keep<std::string>();
  auto& file = line.Keep<std::string>();
  CLI::App& group = line.Group("map", "Upload, list and delete maps");
  const auto named = [&](const char* verb, const char* help,
                         auto action) -> CLI::App& {
    CLI::App& command = line.RemoteCommand(group, verb, help, action);
    command.add_option("NAME", name, "The map's name")->required();
    return command;
  };
  named("upload", "Upload an .airmap",
        [&] { return RunUpload(line.client(), name, file, line.printer()); })
      .add_option("FILE", file, "An .airmap")
      ->required();
  line.RemoteCommand(group, "list", "List the maps",
                     [&] { return Show(line, line.client().ListMaps()); });
  named("get", "Describe a map",
        [&] { return Show(line, line.client().GetMap(name)); });
  named("delete", "Delete a map that no world uses", [&] {
    AIRLANE_RETURN_IF_ERROR(line.client().DeleteMap(name));
    line.printer().DeletedMap(name);
    return absl::OkStatus();
  });
}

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
  command.add_flag("--partial", request.allow_partial,
                   "Get as near as possible if there is no whole path");
  return file;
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
  CLI::Option* from =
      AddPoint(command, "--from", route.queries.request.start, "The start");
  CLI::Option* to =
      AddPoint(command, "--to", route.queries.request.goal, "The goal");
  from->needs(to);
  to->needs(from);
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
