#include "client/cli/request_options.h"

#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/base/overloaded.h"
#include "engine/search/planning/request_options.h"

namespace airlane {
namespace {

// `names` are in the order of the enum.
template <typename Enum>
void AddEnum(CLI::App& command, const std::string& name, Enum& choice,
             const std::vector<std::string>& names) {
  const auto set = [&choice, names](const std::string& word) {
    choice = static_cast<Enum>(std::ranges::find(names, word) - names.begin());
  };
  command.add_option_function<std::string>(name, set, "Default: " + names[0])
      ->check(CLI::IsMember(names));
}

ZoneCost ParseZoneCost(const std::string& text) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  ZoneCost cost{parts.first};
  if (!absl::SimpleAtod(parts.second, &cost.multiplier)) {
    throw CLI::ValidationError(
        "--cost",
        absl::StrCat("expected TAG=MULTIPLIER, but got \"", text, "\""));
  }
  return cost;
}

}  // namespace

void AddIgnoreOptions(CLI::App& command, Ignore& ignore) {
  AddWords(command, "--ignore", "NAME", ignore.names,
           "An obstacle to fly through; may be repeated");
  AddWords(command, "--ignore-tag", "TAG", ignore.tags,
           "Fly through obstacles with this tag; may be repeated");
}

void AddAgentOptions(CLI::App& command, std::optional<double>& radius,
                     Ignore& ignore, Tags& forbidden_zones) {
  command.add_option("--radius", radius,
                     "The agent's (default: the map's smallest)");
  AddBarrierOptions(command, ignore, forbidden_zones);
}

void AddBarrierOptions(CLI::App& command, Ignore& ignore,
                       Tags& forbidden_zones) {
  AddIgnoreOptions(command, ignore);
  AddWords(command, "--forbid", "TAG", forbidden_zones,
           "Keep out of zones with this tag; may be repeated");
}

void AddAltitudeOptions(CLI::App& command, AltitudeBand& altitude) {
  command.add_option("--above", altitude.lowest, "The lowest altitude");
  command.add_option("--below", altitude.highest, "The highest altitude");
}

CLI::Option* AddQueryFile(CLI::App& command, QueryArguments& queries) {
  CLI::Option* file = command.add_option(
      "--queries", queries.file, "A .3dscen, or rows of `sx sy sz gx gy gz`");
  file->type_name("FILE")->check([](const std::string& path) {
    return path.empty() ? "expected a file name" : "";
  });
  AddInRange(command, "--every", queries.every, 1, 1e9,
             "Take rows 0, N, 2N and so on")
      ->needs(file);
  return file;
}

CLI::Option* AddQueryOptions(CLI::App& command, QueryArguments& queries) {
  PathRequest& request = queries.request;
  CLI::Option* file = AddQueryFile(command, queries);
  AddPoints(command, "--or-to", request.other_goals,
            "Another goal, of which the nearest is taken; may be repeated");
  AddPoints(command, "--via", request.via,
            "A point to pass through first; may be repeated");
  AddAgentOptions(command, request.radius, request.ignore,
                  request.forbidden_zones);
  command
      .add_option_function<std::string>(
          "--cost",
          [&](const std::string& text) {
            request.zone_costs.push_back(ParseZoneCost(text));
          },
          "What zones with a tag cost; may be repeated")
      ->type_name("TAG=MULTIPLIER")
      ->trigger_on_parse();
  AddWords(command, "--forbid-link", "TAG", request.forbidden_links,
           "Take no link with this tag; may be repeated");
  AddAltitudeOptions(command, request.altitude);
  command.add_option("--snap", request.snap_distance,
                     "How far a blocked end may move to free space (default: "
                     "enough to clear a floor or a corner; 0 moves none)");
  for (const ScalarOption& option : kScalarOptions) {
    if (option.flag == nullptr) continue;
    std::visit(
        Overloaded{[&](bool PathRequest::*m) {
                     command.add_flag(option.flag, request.*m, option.help);
                   },
                   [&](uint32_t PathRequest::*m) {
                     AddInRange(command, option.flag, request.*m, 0, 4e9,
                                option.help);
                   },
                   [&](double PathRequest::*m) {
                     command.add_option(option.flag, request.*m, option.help);
                   }},
        option.field);
  }
  return file;
}

CLI::Option* AddEndpoints(CLI::App& command, PathRequest& request) {
  CLI::Option* from = AddPoint(command, "--from", request.start, "The start");
  CLI::Option* to = AddPoint(command, "--to", request.goal, "The goal");
  to->needs(from);
  return from->needs(to);
}

void AddAircraftLimits(CLI::App& command,
                       const std::function<CurveRequest&()>& curve) {
  const auto limit = [&](const char* name, auto field, const char* help) {
    const auto set = [curve, field](double value) { curve().*field = value; };
    return command.add_option_function<double>(name, set, help);
  };
  CLI::Option* least = limit("--min-speed", &CurveRequest::min_speed,
                             "Makes it an aircraft, which cannot hover");
  limit("--turn-radius", &CurveRequest::turn_radius,
        "The least (default: half a voxel)");
  limit("--climb-angle", &CurveRequest::climb_angle,
        "An aircraft's steepest climb, in degrees (default: 90)")
      ->needs(least);
  limit("--dive-angle", &CurveRequest::dive_angle,
        "Its steepest dive (default: the same as the climb)")
      ->needs(least);
  AddNumbers(command, "--arrive-heading", "X,Y,Z",
             "Its direction at the goal (default: one that it can fly on in)",
             [curve](const Numbers& n) {
               curve().arrive_heading = Vec3(n[0], n[1], n[2]);
             })
      ->needs(least);
}

void AddCurveOptions(CommandLine& line, CLI::App& command,
                     PathRequest& request) {
  const auto curve = [&]() -> CurveRequest& {
    return request.curve ? *request.curve : request.curve.emplace();
  };
  const auto section = HelpSection(command, "Flight");
  command.add_flag_callback(
      "--curve", curve, "Give a smooth curve; any of its limits implies this");
  auto& speed = line.Keep<std::optional<double>>();
  CLI::Option* top = command.add_option(
      "--speed", speed,
      "The top speed (default for a curve: 20 voxels a second)");
  command.add_option_function<double>(
      "--acceleration",
      [curve](double most) { curve().max_acceleration = most; },
      "The most (default: 40 voxels a second, each second)");
  AddNumbers(
      command, "--velocity", "X,Y,Z", "At the start",
      [curve](const Numbers& n) { curve().velocity = Vec3(n[0], n[1], n[2]); });
  command.add_option_function<double>(
      "--gravity", [curve](double pull) { curve().gravity = pull; },
      "For the banks (default: 9.81)");
  AddAircraftLimits(command, curve);
  command
      .add_flag_callback(
          "--hold", [curve] { curve().hold = true; },
          "Fly on past the goal, to a circle")
      ->needs("--min-speed");
  command.add_option_function<double>(
      "--depart", [&](double time) { request.departure = {time}; },
      "Leave at this time on the world's clock, and miss scheduled bodies");

  // A timed aircraft keeps to its least speed, at which it turns tightest.
  line.AfterParsing(command, [&, top] {
    if (request.curve) {
      request.curve->max_speed = speed;
    } else if (request.departure) {
      if (!speed) throw CLI::RequiresError("--depart", top->get_name());
      request.departure->speed = *speed;
    } else if (speed) {
      throw CLI::RequiresError(top->get_name(), "--curve or --depart");
    }
  });
}

void AddWalkerChoice(CLI::App& command, WalkerChoice& choice) {
  const auto section = HelpSection(command, "Walking");
  AddNumbers(command, "--walker", "RADIUS,HEIGHT,STEP",
             "Use a walker at least this large (default: the map's smallest)",
             [&](const Numbers& n) {
               choice = {n[0], n[1], n[2], choice.max_slope};
             });
  command.add_option("--max-slope", choice.max_slope,
                     "Use a walker that climbs no more, in degrees");
}

void AddWalkingOptions(CLI::App& command, PathRequest& request) {
  const auto section = HelpSection(command, "Walking");
  CLI::Option* walk = command.add_flag_callback(
      "--walk", [&] { request.locomotion = Locomotion::kWalk; },
      "Go on foot; points are at the feet");
  CLI::Option* mixed = command.add_flag_callback(
      "--mixed", [&] { request.locomotion = Locomotion::kMixed; },
      "Fly and walk; --radius is that in the air");
  mixed->excludes(walk);
  AddWalkerChoice(command, request.walker);
  const auto cost = [&](const char* name, double& value, const char* help) {
    command.add_option(name, value, help)->needs(mixed);
  };
  MixedCosts& costs = request.mixed_costs;
  cost("--fly-cost", costs.fly, "Multiplies lengths flown (default: 1)");
  cost("--walk-cost", costs.walk, "Multiplies lengths walked (default: 1)");
  cost("--take-off-cost", costs.take_off,
       "Is added for each take-off (default: 0)");
}

void AddSearchOptions(CLI::App& command, SearchOptions& search) {
  const auto section = HelpSection(command, "Search");
  AddEnum(command, "--algorithm", search.algorithm,
          {"astar", "greedy", "dijkstra"});
  AddEnum(command, "--heuristic", search.heuristic,
          {"landmarks", "euclidean", "manhattan"});
  command.add_option("--weight", search.weight, "Multiplies the heuristic");
  command.add_flag("--unit-cost", search.unit_cost,
                   "Each step costs one voxel");
  command.add_option("--bias", search.large_cell_bias,
                     "Makes small cells dearer; 1 doubles a voxel's cost");
  AddEnum(command, "--graph", search.graph, {"boxes", "leaves", "voxels"});
  AddEnum(command, "--waypoints", search.waypoints, {"faces", "centers"});
  AddEnum(command, "--smoothing", search.smoothing, {"full", "string", "none"});
}

SearchOptions ParseSetting(const std::string& setting) {
  SearchOptions search;
  if (setting == "default") return search;
  CLI::App parser;
  parser.set_help_flag();
  AddSearchOptions(parser, search);
  std::vector<std::string> words;
  for (const absl::string_view word : absl::StrSplit(setting, ',')) {
    words.push_back(absl::StrCat("--", word));
  }
  try {
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    throw CLI::ValidationError("--setting " + setting, error.what());
  }
  return search;
}

void AddMapOrWorld(CommandLine& line, CLI::App& command, Target& target) {
  line.RequireOneOf(
      command,
      {command.add_option("--map", target.map_file,
                          "An .airmap to use, with no server"),
       command.add_option("--world", target.world, "A world on the server")});
}

void AddTargetOptions(CommandLine& line, CLI::App& command, Target& target) {
  AddMapOrWorld(line, command, target);
  AddInRange(command, "--min-revision", target.min_revision, 0, 9e15,
             "Wait, briefly, for the world to reach it")
      ->needs("--world");
}

}  // namespace airlane
