// The commands that manage worlds and their obstacles, zones and shapes.

#include "client/cli/syntax.h"
#include "client/import/shape_file.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

// The shape that the options describe. A hull's or a mesh's file is not read
// until the command runs.
struct ShapeChoice {
  absl::StatusOr<Shape> Read(Client& client, const std::string& world) const {
    if (hull_file.empty() && mesh_file.empty()) return shape;
    AIRLANE_ASSIGN_OR_RETURN(const WorldInfo info, client.GetWorld(world));
    if (!hull_file.empty()) {
      return ReadHull(hull_file, info.map.engine, info.map.units);
    }
    return ReadMesh(mesh_file, info.map.engine, info.map.units);
  }

  Shape shape;
  std::string hull_file;
  std::string mesh_file;
};

std::vector<CLI::Option*> AddShapeOptions(CLI::App& command,
                                          ShapeChoice& choice) {
  Shape& shape = choice.shape;
  return {
      AddNumbers(command, "--sphere", "RADIUS", "A sphere",
                 [&](const Numbers& n) { shape = Sphere{n[0]}; }),
      AddNumbers(command, "--box", "SX,SY,SZ", "A box with these side lengths",
                 [&](const Numbers& n) {
                   shape = Cuboid{{n[0], n[1], n[2]}};
                 }),
      AddNumbers(command, "--capsule", "RADIUS,LENGTH",
                 "A capsule along y; the length leaves out its caps",
                 [&](const Numbers& n) {
                   shape = Capsule{n[0], n[1]};
                 }),
      command
          .add_option("--hull", choice.hull_file,
                      "The convex hull of a mesh file, in the level's units")
          ->type_name("FILE"),
      command
          .add_option("--mesh", choice.mesh_file,
                      "The triangles of a mesh file, in the level's units")
          ->type_name("FILE")};
}

void AddLife(CLI::App& command, const std::string& name,
             std::chrono::nanoseconds& life, const std::string& help) {
  const auto set = [&](double seconds) {
    life = std::chrono::ceil<std::chrono::nanoseconds>(Seconds(seconds));
  };
  command.add_option_function<double>(name, set, help)
      ->type_name("SECONDS")
      ->check(Between(0, Seconds(limits::kMaxLifetime).count()));
}

CLI::Option* AddShapeName(CLI::App& command, ShapeChoice& choice) {
  const auto set = [&](const std::string& name) {
    choice.shape = ShapeName{name};
  };
  const char* help = "A shape that the world has registered";
  return command.add_option_function<std::string>("--shape", set, help)
      ->type_name("NAME");
}

// `Turn` is a Rotation, or an optional one.
template <typename Turn>
void AddPose(CLI::App& command, Vec3& position, Turn& rotation) {
  AddPoint(command, "--at", position, "Its centre, or its file's origin")
      ->required();
  AddNumbers(command, "--rotation", "X,Y,Z,W", "A quaternion",
             [&](const Numbers& n) {
               rotation = Rotation{n[0], n[1], n[2], n[3]};
             });
}

// Declares the commands for one kind of item in a world, such as obstacles.
class ItemCommands {
 public:
  ItemCommands(CommandLine& line, const std::string& kind,
               const std::string& help)
      : line_(line), group_(line.Group(kind, help)) {}

  // Adds a command that applies `edit`, which must come from Keep(). It has
  // options for whichever of a name, a pose, a shape and tags the edit has.
  template <typename Kind>
  CLI::App& Editing(const char* verb, const char* help, Kind& edit) {
    CLI::App& command = InWorld(verb, help, [*this, &edit] {
      if constexpr (requires { edit.shape; }) {
        AIRLANE_ASSIGN_OR_RETURN(edit.shape,
                                 shape_.Read(line_.client(), world_));
      }
      return Show(line_, line_.client().Apply(world_, edit));
    });
    command.add_option("NAME", edit.name, "Its name")->required();
    if constexpr (requires { edit.pose; }) {
      AddPose(command, edit.pose.position, edit.pose.rotation);
      std::vector<CLI::Option*> shapes = AddShapeOptions(command, shape_);
      shapes.push_back(AddShapeName(command, shape_));
      line_.RequireOneOf(command, shapes);
      AddWords(command, "--tag", "TEXT", edit.tags, "A tag; may be repeated");
    } else if constexpr (requires { edit.shape; }) {
      line_.RequireOneOf(command, AddShapeOptions(command, shape_));
    } else if constexpr (requires { edit.position; }) {
      AddPose(command, edit.position, edit.rotation);
    }
    return command;
  }

  template <typename List>
  void Listing(const char* help, List list) {
    InWorld("list", help, [*this, list] {
      AIRLANE_ASSIGN_OR_RETURN(const auto items,
                               (line_.client().*list)(world_));
      for (const auto& item : items.value) {
        line_.printer().Show(item, items.revision);
      }
      return absl::OkStatus();
    });
  }

 private:
  CLI::App& InWorld(const char* verb, const char* help,
                    std::function<absl::Status()> action) {
    CLI::App& command =
        line_.RemoteCommand(group_, verb, help, std::move(action));
    command.add_option("--world", world_, "The world's id")->required();
    return command;
  }

  CommandLine& line_;
  CLI::App& group_;
  std::string& world_ = line_.Keep<std::string>();
  ShapeChoice& shape_ = line_.Keep<ShapeChoice>();
};

void DeclareWorld(CommandLine& line) {
  auto& id = line.Keep<std::string>();
  auto& origin = line.Keep<std::string>();
  auto& ephemeral = line.Keep<bool>();
  auto& lease = line.Keep<std::chrono::nanoseconds>();
  CLI::App& group =
      line.Group("world", "Create, clone, list and delete worlds");
  const auto named = [&](const char* verb, const char* help,
                         std::function<absl::Status()> action) -> CLI::App& {
    CLI::App& command =
        line.RemoteCommand(group, verb, help, std::move(action));
    command.add_option("ID", id, "The world's id")->required();
    return command;
  };
  CLI::App& create = named("create", "Create a world from a map", [&] {
    return Show(line, line.client().CreateWorld(id, origin, ephemeral, lease));
  });
  create.add_option("--map", origin, "An uploaded map's name")->required();
  CLI::App& clone = named("clone", "Create a copy of a world", [&] {
    return Show(line, line.client().CloneWorld(id, origin, ephemeral, lease));
  });
  clone.add_option("--from", origin, "The id of the world to copy")->required();
  for (CLI::App* command : {&create, &clone}) {
    command->add_flag("--ephemeral", ephemeral, "Never store the world");
    AddLife(*command, "--lease", lease,
            "Delete it once it goes unused this long");
  }
  line.RemoteCommand(group, "list", "List the worlds",
                     [&] { return Show(line, line.client().ListWorlds()); });
  named("get", "Describe a world",
        [&] { return Show(line, line.client().GetWorld(id)); });
  named("renew", "Renew a world's lease",
        [&] { return Show(line, line.client().RenewLease(id)); });
  named("delete", "Delete a world", [&] {
    AIRLANE_ASSIGN_OR_RETURN(const Revision revision,
                             line.client().DeleteWorld(id));
    line.printer().Say(
        absl::StrCat("deleted world ", id, " at revision ", revision.number),
        {{"id", id}, {"revision", revision.number}, {"epoch", revision.epoch}});
    return absl::OkStatus();
  });
}

void DeclareObstacle(CommandLine& line) {
  ItemCommands commands(line, "obstacle",
                        "Add, move, switch, remove and list obstacles");
  auto& obstacle = line.Keep<AddObstacle>();
  CLI::App& add = commands.Editing("add", "Add an obstacle", obstacle);
  add.add_flag_callback(
      "--disabled", [&] { obstacle.enabled = false; },
      "Block nothing until it is enabled");
  AddLife(add, "--ttl", obstacle.time_to_live, "Remove it after this long");
  add.add_option(
      "--threshold", obstacle.movement_threshold,
      "Bake it this much larger, so that smaller moves rebuild nothing");

  commands.Editing("move", "Move an obstacle", line.Keep<MoveObstacle>());
  commands.Editing("enable", "Make an obstacle block again",
                   line.Keep(ChangeObstacle{.name = "", .enabled = true}));
  commands.Editing("disable", "Make an obstacle block nothing",
                   line.Keep(ChangeObstacle{.name = "", .enabled = false}));
  commands.Editing("remove", "Remove an obstacle", line.Keep<RemoveObstacle>());
  commands.Listing("List a world's obstacles", &Client::ListObstacles);
}

void DeclareZone(CommandLine& line) {
  ItemCommands commands(
      line, "zone",
      "Add, move, remove and list zones that paths price or forbid");
  CLI::App& add = commands.Editing("add", "Add a zone", line.Keep<AddZone>());
  add.get_option("--tag")->required();
  add.get_option("--mesh")->group("");  // Hidden, since it is always refused.
  commands.Editing("move", "Move a zone", line.Keep<MoveZone>());
  commands.Editing("remove", "Remove a zone", line.Keep<RemoveZone>());
  commands.Listing("List a world's zones", &Client::ListZones);
}

void DeclareShape(CommandLine& line) {
  ItemCommands commands(line, "shape",
                        "Register shapes for obstacles to share");
  commands.Editing("register", "Register a shape", line.Keep<RegisterShape>());
  commands.Editing("remove", "Remove a shape that nothing uses",
                   line.Keep<RemoveShape>());
  commands.Listing("List a world's shapes", &Client::ListShapes);
}

}  // namespace

void DeclareWorlds(CommandLine& line) {
  DeclareWorld(line);
  DeclareObstacle(line);
  DeclareZone(line);
  DeclareShape(line);
  ItemCommands(line, "body", "List the bodies that a game has set")
      .Listing("List a world's bodies", &Client::ListBodies);
}

}  // namespace airlane
