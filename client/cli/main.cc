// airlane: the spelling of every subcommand and option.

#include <csignal>
#include <iostream>
#include <new>

#include "client/cli/command_line.h"
#include "client/cli/commands.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Numbers = std::vector<double>;

template <typename T>
absl::Status Show(const CommandLine& line, const absl::StatusOr<T>& result) {
  if (result.ok()) line.printer().Show(*result);
  return result.status();
}

template <typename T>
absl::Status Show(const CommandLine& line,
                  const absl::StatusOr<std::vector<T>>& results) {
  AIRLANE_RETURN_IF_ERROR(results.status());
  for (const T& result : *results) line.printer().Show(result);
  return absl::OkStatus();
}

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

void DeclareWorld(CommandLine& line) {
  auto& id = line.Keep<std::string>();
  auto& map = line.Keep<std::string>();
  auto& ephemeral = line.Keep<bool>();
  CLI::App& group = line.Group("world", "Create, list and delete worlds");
  const auto named = [&](const char* verb, const char* help,
                         auto action) -> CLI::App& {
    CLI::App& command = line.RemoteCommand(group, verb, help, action);
    command.add_option("ID", id, "The world's id")->required();
    return command;
  };
  CLI::App& create = named("create", "Create a world from a map", [&] {
    return Show(line, line.client().CreateWorld(id, map, ephemeral));
  });
  create.add_option("--map", map, "An uploaded map's name")->required();
  create.add_flag("--ephemeral", ephemeral, "Never store the world");
  line.RemoteCommand(group, "list", "List the worlds",
                     [&] { return Show(line, line.client().ListWorlds()); });
  named("get", "Describe a world",
        [&] { return Show(line, line.client().GetWorld(id)); });
  named("delete", "Delete a world", [&] {
    AIRLANE_ASSIGN_OR_RETURN(const Revision revision,
                             line.client().DeleteWorld(id));
    line.printer().DeletedWorld(id, revision);
    return absl::OkStatus();
  });
}

void DeclareObstacle(CommandLine& line) {
  auto& world = line.Keep<std::string>();
  auto& placed = line.Keep<MoveObstacle>();
  auto& shape = line.Keep<Shape>();
  CLI::App& group =
      line.Group("obstacle", "Add, move, remove and list obstacles");
  const auto in_world = [&](const char* verb, const char* help,
                            auto action) -> CLI::App& {
    CLI::App& command = line.RemoteCommand(group, verb, help, action);
    command.add_option("--world", world, "The world's id")->required();
    return command;
  };
  const auto editing = [&](const char* verb, const char* help,
                           auto make_edit) -> CLI::App& {
    CLI::App& command = in_world(verb, help, [&, make_edit] {
      return Show(line, line.client().Apply(world, make_edit()));
    });
    command.add_option("NAME", placed.name, "The obstacle's name")->required();
    return command;
  };
  const auto add_pose = [&](CLI::App& command) {
    AddPoint(command, "--at", placed.position, "Its centre")->required();
    AddNumbers(command, "--rotation", "X,Y,Z,W", "A quaternion",
               [&](const Numbers& n) {
                 placed.rotation = Rotation{n[0], n[1], n[2], n[3]};
               });
  };

  CLI::App& add = editing("add", "Add a sphere or a box", [&] {
    return AddObstacle{placed.name,
                       shape,
                       {placed.position, placed.rotation.value_or(Rotation())}};
  });
  add_pose(add);
  line.RequireOneOf(
      add,
      AddNumbers(add, "--sphere", "RADIUS", "A sphere",
                 [&](const Numbers& n) { shape = Sphere{n[0]}; }),
      AddNumbers(add, "--box", "SX,SY,SZ", "A box with these side lengths",
                 [&](const Numbers& n) {
                   shape = Cuboid{{n[0], n[1], n[2]}};
                 }));
  add_pose(editing("move", "Move an obstacle", [&] { return placed; }));
  editing("remove", "Remove an obstacle",
          [&] { return RemoveObstacle{placed.name}; });
  in_world("list", "List a world's obstacles", [&] {
    AIRLANE_ASSIGN_OR_RETURN(const auto list,
                             line.client().ListObstacles(world));
    for (const AddObstacle& obstacle : list.value) {
      line.printer().Show(obstacle, list.revision);
    }
    return absl::OkStatus();
  });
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
  command.add_option("--radius", request.radius,
                     "The agent's (default: the map's smallest)");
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
      command.add_option("--map", route.map_file,
                         "An .airmap to search, with no server"),
      command.add_option("--world", route.world, "A world on the server"));
  CLI::Option* from =
      AddPoint(command, "--from", route.queries.request.start, "The start");
  CLI::Option* to =
      AddPoint(command, "--to", route.queries.request.goal, "The goal");
  from->needs(to);
  to->needs(from);
  line.RequireOneOf(command, from, AddQueryOptions(command, route.queries));
  command.add_option("--batch", route.batch, "Paths a call (default: 128)")
      ->check(Between(1, limits::kPathsPerBatch));
  command.add_option("--threads", route.threads, "Default: 1")
      ->check(Between(1, limits::kThreads));
}

void DeclareLoad(CommandLine& line) {
  auto& queries = line.Keep<QueryArguments>();
  auto& load = line.Keep<LoadOptions>();
  CLI::App& command = line.RemoteCommand(
      line.root(), "load", "Load-test a server",
      [&] { return RunLoad(line.client(), queries, load, line.printer()); });
  command.add_option("--world", load.world, "The world's id")->required();
  AddQueryOptions(command, queries)->required();
  command.add_option("--duration", load.duration_seconds, "In seconds")
      ->required()
      ->check(Between(0.001, 1e7));
  CLI::Option* rate = command
                          .add_option("--rate", load.rate,
                                      "Paths a second, on a fixed schedule "
                                      "(default: as fast as answered)")
                          ->check(Between(0.001, 1e8));
  command
      .add_option("--concurrency", load.concurrency,
                  "Calls in flight when there is no --rate (default: 8)")
      ->check(Between(1, 10'000))
      ->excludes(rate);
  command.add_option("--batch", load.batch, "Paths a call (default: 1)")
      ->check(Between(1, limits::kPathsPerBatch));
  command
      .add_option("--moves", load.moves,
                  "Obstacle moves a second, among 100 spheres")
      ->check(Between(0, 1e6));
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
  airlane::DeclareRoute(line);
  airlane::DeclareLoad(line);
  return line.Run(argc, argv);
} catch (const std::bad_alloc&) {
  std::cerr << "airlane: out of memory\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "airlane: " << error.what() << '\n';
  return 1;
}
