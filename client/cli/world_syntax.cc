#include "client/cli/world_syntax.h"

#include "client/import/shape_file.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

// A shape as options give it. A file is read only once the command runs.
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
  command
      .add_option_function<double>(
          name,
          [&](double seconds) {
            life =
                std::chrono::ceil<std::chrono::nanoseconds>(Seconds(seconds));
          },
          help)
      ->type_name("SECONDS")
      ->check(Between(0, Seconds(limits::kLongestLife).count()));
}

// The commands about one kind of thing that a world holds.
class ItemCommands {
 public:
  ItemCommands(CommandLine& line, const std::string& kind,
               const std::string& help)
      : line_(line),
        group_(line.Group(kind, help)),
        world_(line.Keep<std::string>()),
        name_(line.Keep<std::string>()) {}

  const std::string& world() const { return world_; }

  // `make_edit` is given the item's name.
  CLI::App& Editing(
      const char* verb, const char* help,
      std::function<absl::StatusOr<Edit>(const std::string&)> make_edit) {
    CLI::App& command =
        InWorld(verb, help, [*this, make = std::move(make_edit)] {
          AIRLANE_ASSIGN_OR_RETURN(const Edit edit, make(name_));
          return Show(line_, line_.client().Apply(world_, edit));
        });
    command.add_option("NAME", name_, "Its name")->required();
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
  std::string& world_;
  std::string& name_;
};

void AddPose(CLI::App& command, MoveObstacle& placed) {
  AddPoint(command, "--at", placed.position, "Its centre, or its file's origin")
      ->required();
  AddNumbers(command, "--rotation", "X,Y,Z,W", "A quaternion",
             [&](const Numbers& n) {
               placed.rotation = Rotation{n[0], n[1], n[2], n[3]};
             });
}

// Returns the --tag option.
CLI::Option* AddPlacedShape(CommandLine& line, CLI::App& command,
                            MoveObstacle& placed, ShapeChoice& choice,
                            Tags& tags) {
  AddPose(command, placed);
  std::vector<CLI::Option*> shapes = AddShapeOptions(command, choice);
  shapes.push_back(
      command
          .add_option_function<std::string>(
              "--shape",
              [&](const std::string& name) { choice.shape = ShapeName{name}; },
              "A shape that the world has registered")
          ->type_name("NAME"));
  line.RequireOneOf(command, shapes);
  return command.add_option("--tag", tags, "A tag; may be repeated")
      ->allow_extra_args(false);
}

}  // namespace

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
    line.printer().DeletedWorld(id, revision);
    return absl::OkStatus();
  });
}

void DeclareObstacle(CommandLine& line) {
  auto& placed = line.Keep<MoveObstacle>();
  auto& choice = line.Keep<ShapeChoice>();
  auto& obstacle = line.Keep<AddObstacle>();
  ItemCommands commands(line, "obstacle",
                        "Add, move, switch, remove and list obstacles");
  const std::string& world = commands.world();

  CLI::App& add = commands.Editing(
      "add", "Add an obstacle",
      [&](const std::string& name) -> absl::StatusOr<Edit> {
        obstacle.name = name;
        obstacle.pose = {placed.position, placed.rotation.value_or(Rotation())};
        AIRLANE_ASSIGN_OR_RETURN(obstacle.shape,
                                 choice.Read(line.client(), world));
        return obstacle;
      });
  AddPlacedShape(line, add, placed, choice, obstacle.tags);
  add.add_flag_callback(
      "--disabled", [&] { obstacle.enabled = false; },
      "Block nothing until it is enabled");
  AddLife(add, "--ttl", obstacle.time_to_live, "Remove it after this long");
  add.add_option(
      "--threshold", obstacle.movement_threshold,
      "Bake it this much larger, so that smaller moves rebuild nothing");

  AddPose(commands.Editing(
              "move", "Move an obstacle",
              [&](const std::string& name) {
                return MoveObstacle{name, placed.position, placed.rotation};
              }),
          placed);
  commands.Editing("enable", "Make an obstacle block again",
                   [](const std::string& name) {
                     return ChangeObstacle{name, true};
                   });
  commands.Editing("disable", "Make an obstacle block nothing",
                   [](const std::string& name) {
                     return ChangeObstacle{name, false};
                   });
  commands.Editing("remove", "Remove an obstacle", [](const std::string& name) {
    return RemoveObstacle{name};
  });
  commands.Listing("List a world's obstacles", &Client::ListObstacles);
}

void DeclareZone(CommandLine& line) {
  auto& placed = line.Keep<MoveObstacle>();
  auto& choice = line.Keep<ShapeChoice>();
  auto& tags = line.Keep<Tags>();
  ItemCommands commands(
      line, "zone",
      "Add, move, remove and list zones that paths price or forbid");
  const std::string& world = commands.world();
  CLI::App& add = commands.Editing(
      "add", "Add a zone",
      [&](const std::string& name) -> absl::StatusOr<Edit> {
        AIRLANE_ASSIGN_OR_RETURN(Shape shape,
                                 choice.Read(line.client(), world));
        return AddZone{name,
                       std::move(shape),
                       {placed.position, placed.rotation.value_or(Rotation())},
                       tags};
      });
  AddPlacedShape(line, add, placed, choice, tags)->required();
  add.get_option("--mesh")->group("");  // Hidden, since it is always refused.
  AddPose(commands.Editing(
              "move", "Move a zone",
              [&](const std::string& name) {
                return MoveZone{name, placed.position, placed.rotation};
              }),
          placed);
  commands.Editing("remove", "Remove a zone",
                   [](const std::string& name) { return RemoveZone{name}; });
  commands.Listing("List a world's zones", &Client::ListZones);
}

void DeclareShape(CommandLine& line) {
  auto& choice = line.Keep<ShapeChoice>();
  ItemCommands commands(line, "shape",
                        "Register shapes for obstacles to share");
  const std::string& world = commands.world();
  CLI::App& add =
      commands.Editing("register", "Register a shape",
                       [&](const std::string& name) -> absl::StatusOr<Edit> {
                         AIRLANE_ASSIGN_OR_RETURN(
                             Shape shape, choice.Read(line.client(), world));
                         return RegisterShape{name, std::move(shape)};
                       });
  line.RequireOneOf(add, AddShapeOptions(add, choice));
  commands.Editing("remove", "Remove a shape that nothing uses",
                   [](const std::string& name) { return RemoveShape{name}; });
  commands.Listing("List a world's shapes", &Client::ListShapes);
}

void DeclareBody(CommandLine& line) {
  ItemCommands(line, "body", "List the bodies that a game has set")
      .Listing("List a world's bodies", &Client::ListBodies);
}

}  // namespace airlane
