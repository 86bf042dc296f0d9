// The commands that manage a world's parts, holes and links.

#include "absl/strings/str_join.h"
#include "client/cli/answers_json.h"
#include "client/cli/item_commands.h"
#include "client/cli/syntax.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

void AddPoseTo(Json& json, const Pose& pose) {
  json["at"] = ToJson(pose.position);
  json["rotation"] = {pose.rotation.x, pose.rotation.y, pose.rotation.z,
                      pose.rotation.w};
}

// Each gives an item's line of text, and fills in its JSON.

std::string Describe(const AddPart& part, Json& json) {
  json.update({{"map", part.map},
               {"content_hash", part.content_hash},
               {"moving", part.moving}});
  AddPoseTo(json, part.pose);
  if (part.map.empty()) return "a tile";
  return absl::StrCat("map ", part.map, " at ", ToString(part.pose.position),
                      part.moving ? ", moving" : "");
}

std::string Describe(const AddHole& hole, Json& json) {
  if (!hole.shape) {
    json["object"] = hole.object;
    return "object " + hole.object;
  }
  const ShapeOutput shape = OutputOf(*hole.shape);
  json[shape.kind] = shape.json;
  AddPoseTo(json, hole.pose);
  return absl::StrCat(shape.kind, " ", shape.text, " at ",
                      ToString(hole.pose.position));
}

std::string Describe(const AddLink& link, Json& json) {
  const double cost = link.cost.value_or(glm::distance(link.from, link.to));
  json.update({{"from", ToJson(link.from)},
               {"to", ToJson(link.to)},
               {"cost", cost},
               {"two_way", link.two_way},
               {"tags", link.tags},
               {"enabled", link.enabled}});
  return absl::StrCat(
      ToString(link.from), link.two_way ? " to and from " : " to ",
      ToString(link.to), ", cost ", FormatNumber(cost),
      link.tags.empty() ? "" : ", tags ", absl::StrJoin(link.tags, " "),
      link.enabled ? "" : ", disabled");
}

template <typename Item>
void DeclareList(CommandLine& line, ItemCommands& commands, const char* help) {
  commands.InWorld("list", help, [&line, commands] {
    AIRLANE_ASSIGN_OR_RETURN(const auto all,
                             line.client().ListAlterations(commands.world()));
    for (const Edit& edit : all.value) {
      const Item* item = std::get_if<Item>(&edit);
      if (item == nullptr) continue;
      Json json = {{"name", item->name}};
      const std::string text =
          absl::StrCat(item->name, ": ", Describe(*item, json));
      json.update(
          {{"revision", all.revision.number}, {"epoch", all.revision.epoch}});
      line.printer().Say(text, json);
    }
    return absl::OkStatus();
  });
}

void DeclarePart(CommandLine& line) {
  ItemCommands commands(
      line, "part",
      "Place, move, remove and list baked maps in a world, and load its tiles");
  auto& part = line.Keep<AddPart>();
  CLI::App& add = commands.Editing(
      "add", "Place a map, or with only a NAME, load that tile", part);
  CLI::Option* map = add.add_option("--map", part.map, "An uploaded map's name")
                         ->type_name("NAME");
  AddPose(add, part.pose.position, part.pose.rotation);
  map->needs(add.get_option("--at")->required(false)->needs(map));
  add.add_flag("--moving", part.moving,
               "It will move, so do not draw it into the octrees");
  commands.Editing("move", "Move a part, which makes it a moving one",
                   line.Keep<MovePart>());
  commands.Editing("remove", "Remove a part, or unload a tile",
                   line.Keep<RemovePart>());
  DeclareList<AddPart>(line, commands, "List a world's parts and loaded tiles");

  auto& streaming = line.Keep<SetStreaming>();
  CLI::App& stream = commands.InWorld(
      "stream", "Keep the tiles near the world's agents loaded",
      [&line, &streaming, commands] {
        return Show(line, line.client().Apply(commands.world(), streaming));
      });
  stream.add_option("--distance", streaming.distance,
                    "How near an agent must come (default: a quarter of a "
                    "tile, or 512 voxels)");
  AddInRange(stream, "--memory", streaming.memory_mib, 1, 4e9,
             "For all its tiles, in MiB (default: 512)");
  stream.add_flag_callback(
      "--off", [&] { streaming.enabled = false; },
      "Stop, and keep the tiles that are loaded");
}

void DeclareHole(CommandLine& line) {
  ItemCommands commands(
      line, "hole", "Cut holes in a world's level, mend them and list them");
  auto& hole = line.Keep<AddHole>();
  CLI::App& add = commands.InWorld(
      "add", "Remove the level within a shape, or a named object",
      [&line, &hole, commands] {
        if (hole.object.empty()) {
          AIRLANE_ASSIGN_OR_RETURN(
              hole.shape,
              commands.shape().Read(line.client(), commands.world()));
        }
        return Show(line, line.client().Apply(commands.world(), hole));
      });
  add.add_option("NAME", hole.name, "Its name")->required();
  AddPose(add, hole.pose.position, hole.pose.rotation);
  CLI::Option* at = add.get_option("--at")->required(false);
  std::vector<CLI::Option*> choices = AddShapeOptions(add, commands.shape());
  add.remove_option(choices.back());  // A mesh has no inside.
  choices.pop_back();
  for (CLI::Option* shape : choices) shape->needs(at);
  choices.push_back(
      add.add_option(
             "--object", hole.object,
             "A node's name in the level's file, as `bake --explain` lists it")
          ->type_name("NAME")
          ->excludes(at)
          ->check([](const std::string& name) {
            return name.empty() ? "expected a name" : "";
          }));
  line.RequireOneOf(add, choices);
  commands.Editing("remove", "Put the level back", line.Keep<RemoveHole>());
  DeclareList<AddHole>(line, commands, "List a world's holes");
}

void DeclareLink(CommandLine& line) {
  ItemCommands commands(
      line, "link",
      "Add, switch, remove and list teleporters, vents and ladders");
  auto& link = line.Keep<AddLink>();
  CLI::App& add = commands.Editing("add", "Add a link", link);
  AddPoint(add, "--from", link.from, "Its entry")->required();
  AddPoint(add, "--to", link.to, "Its exit")->required();
  add.add_option("--cost", link.cost, "As a length (default: the distance)");
  add.add_flag("--two-way", link.two_way, "It also leads back");
  AddWords(add, "--tag", "TEXT", link.tags, "A tag; may be repeated");
  commands.Editing("enable", "Switch a link on",
                   line.Keep(SwitchLink{"", true}));
  commands.Editing("disable", "Switch a link off",
                   line.Keep(SwitchLink{"", false}));
  commands.Editing("remove", "Remove a link", line.Keep<RemoveLink>());
  DeclareList<AddLink>(line, commands, "List a world's links");
}

}  // namespace

void DeclareAlterations(CommandLine& line) {
  DeclarePart(line);
  DeclareHole(line);
  DeclareLink(line);
}

}  // namespace airlane
