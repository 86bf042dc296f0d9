// The commands that manage worlds and their obstacles, zones, shapes and
// bodies.

#include "client/cli/item_commands.h"
#include "client/cli/syntax.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

void AddLife(CLI::App& command, const std::string& name,
             std::chrono::nanoseconds& life, const std::string& help) {
  const auto set = [&](double seconds) {
    life = std::chrono::ceil<std::chrono::nanoseconds>(Seconds(seconds));
  };
  command.add_option_function<double>(name, set, help)
      ->type_name("SECONDS")
      ->check(Between(0, Seconds(limits::kMaxLifetime).count()));
}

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

void DeclareBody(CommandLine& line) {
  ItemCommands commands(line, "body",
                        "Set, remove and list moving things, and set the clock "
                        "of their schedules");
  auto& body = line.Keep<SetBody>();
  CLI::App& set = commands.Editing("set", "Add or replace a body", body);
  std::vector<Keyframe>& keys = body.schedule.keys;
  CLI::Option* key =
      AddNumbers(
          set, "--key", "T,X,Y,Z",
          "A time on the world's clock, and where it then is; may be repeated",
          [&](const Numbers& n) {
            keys.push_back({n[0], {{n[1], n[2], n[3]}}});
          })
          ->trigger_on_parse();
  line.RequireOneOf(set, {set.get_option("--at")->required(false), key});
  set.add_flag("--loop", body.schedule.loop, "Repeat the keys for ever")
      ->needs(key);
  line.AfterParsing(set, [&] {
    for (Keyframe& each : keys) each.pose.rotation = body.pose.rotation;
  });
  commands.Editing("remove", "Remove a body", line.Keep<RemoveBody>());
  commands.Listing("List a world's bodies", &Client::ListBodies);

  auto& clock = line.Keep<SetClock>();
  commands
      .InWorld(
          "clock", "Set the world's clock, which moves the scheduled bodies",
          [&line, &clock, commands] {
            return Show(line, line.client().Apply(commands.world(), clock));
          })
      .add_option("SECONDS", clock.seconds, "The time")
      ->required();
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
  DeclareBody(line);
}

}  // namespace airlane
