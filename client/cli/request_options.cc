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
CLI::Option* AddChoice(CLI::App& command, const std::string& name, Enum& choice,
                       const std::vector<std::string>& names) {
  return command
      .add_option_function<std::string>(
          name,
          [&choice, names](const std::string& word) {
            choice = static_cast<Enum>(
                std::find(names.begin(), names.end(), word) - names.begin());
          },
          "Default: " + names.front())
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

CLI::Option* AddPoints(CLI::App& command, const std::string& name,
                       std::vector<Vec3>& points, const std::string& help) {
  return AddNumbers(
             command, name, "X,Y,Z", help + "; may be repeated",
             [&](const Numbers& n) { points.emplace_back(n[0], n[1], n[2]); })
      ->trigger_on_parse();
}

void AddIgnoreOptions(CLI::App& command, Ignore& ignore) {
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

void AddAgentOptions(CLI::App& command, std::optional<double>& radius,
                     Ignore& ignore, Tags& forbidden_zones) {
  command.add_option("--radius", radius,
                     "The agent's (default: the map's smallest)");
  AddBarrierOptions(command, ignore, forbidden_zones);
}

void AddBarrierOptions(CLI::App& command, Ignore& ignore,
                       Tags& forbidden_zones) {
  AddIgnoreOptions(command, ignore);
  command
      .add_option("--forbid", forbidden_zones,
                  "Keep out of zones with this tag; may be repeated")
      ->type_name("TAG")
      ->allow_extra_args(false);
}

void AddAltitudeOptions(CLI::App& command, AltitudeBand& altitude) {
  command.add_option("--above", altitude.lowest, "The lowest altitude");
  command.add_option("--below", altitude.highest, "The highest altitude");
}

CLI::Option* AddQueryFile(CLI::App& command, QueryArguments& queries) {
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
  return file;
}

CLI::Option* AddQueryOptions(CLI::App& command, QueryArguments& queries) {
  PathRequest& request = queries.request;
  CLI::Option* file = AddQueryFile(command, queries);
  AddPoints(command, "--or-to", request.other_goals,
            "Another goal, of which the nearest is taken");
  AddPoints(command, "--via", request.via, "A point to pass through first");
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
                     command.add_option(option.flag, request.*m, option.help)
                         ->check(Between(0, 4e9));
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

void AddCurveOptions(CLI::App& command, PathRequest& request) {
  const auto curve = [&]() -> CurveRequest& {
    return request.curve ? *request.curve : request.curve.emplace();
  };
  const auto limit = [&](const char* name, auto field, const char* help) {
    return command.add_option_function<double>(
        name, [curve, field](double value) { curve().*field = value; }, help);
  };
  CLI::Option* smooth =
      command
          .add_flag_callback("--curve", curve,
                             "Give a smooth curve, with speeds")
          ->group("Flight");
  for (CLI::Option* option :
       {limit("--speed", &CurveRequest::max_speed,
              "The top speed (default: 20 voxels a second)"),
        limit("--acceleration", &CurveRequest::max_acceleration,
              "The most (default: 40 voxels a second, each second)"),
        limit("--turn-radius", &CurveRequest::turn_radius,
              "The least; sharper turns are stops (default: half a voxel)"),
        limit("--min-speed", &CurveRequest::min_speed,
              "For an agent that cannot hover"),
        AddNumbers(command, "--velocity", "X,Y,Z", "At the start",
                   [curve](const Numbers& n) {
                     curve().velocity = {n[0], n[1], n[2]};
                   })}) {
    option->needs(smooth)->group("Flight");
  }
}

void AddWalkerChoice(CLI::App& command, WalkerChoice& choice) {
  AddNumbers(command, "--walker", "RADIUS,HEIGHT,STEP",
             "Use a walker at least this large (default: the map's smallest)",
             [&](const Numbers& n) {
               choice = {n[0], n[1], n[2], choice.max_slope};
             })
      ->group("Walking");
  command
      .add_option("--max-slope", choice.max_slope,
                  "Use a walker that climbs no more, in degrees")
      ->group("Walking");
}

void AddWalkingOptions(CLI::App& command, PathRequest& request) {
  const auto way = [&](const char* name, Locomotion locomotion,
                       const char* help) {
    return command
        .add_flag_callback(
            name, [&request, locomotion] { request.locomotion = locomotion; },
            help)
        ->group("Walking");
  };
  CLI::Option* walk =
      way("--walk", Locomotion::kWalk, "Go on foot; points are at the feet");
  CLI::Option* mixed = way("--mixed", Locomotion::kMixed,
                           "Fly and walk; --radius is that in the air")
                           ->excludes(walk);
  AddWalkerChoice(command, request.walker);
  MixedCosts& costs = request.mixed_costs;
  for (CLI::Option* option :
       {command.add_option("--fly-cost", costs.fly,
                           "Multiplies lengths flown (default: 1)"),
        command.add_option("--walk-cost", costs.walk,
                           "Multiplies lengths walked (default: 1)"),
        command.add_option("--take-off-cost", costs.take_off,
                           "Is added for each take-off (default: 0)")}) {
    option->needs(mixed)->group("Walking");
  }
}

void AddSearchOptions(CLI::App& command, SearchOptions& search) {
  for (CLI::Option* option :
       {AddChoice(command, "--algorithm", search.algorithm,
                  {"astar", "greedy", "dijkstra"}),
        AddChoice(command, "--heuristic", search.heuristic,
                  {"landmarks", "euclidean", "manhattan"}),
        command.add_option("--weight", search.weight,
                           "Multiplies the heuristic"),
        command.add_flag("--unit-cost", search.unit_cost,
                         "Each step costs one voxel"),
        command.add_option(
            "--bias", search.large_cell_bias,
            "Makes small cells dearer; 1 doubles a voxel's cost"),
        AddChoice(command, "--graph", search.graph,
                  {"boxes", "leaves", "voxels"}),
        AddChoice(command, "--waypoints", search.waypoints,
                  {"faces", "centers"}),
        AddChoice(command, "--smoothing", search.smoothing,
                  {"full", "string", "none"})}) {
    option->group("Search");
  }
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

void AddVenueOptions(CommandLine& line, CLI::App& command, Venue& venue) {
  line.RequireOneOf(
      command,
      {command.add_option("--map", venue.map_file,
                          "An .airmap to use, with no server"),
       command.add_option("--world", venue.world, "A world on the server")});
  command
      .add_option("--min-revision", venue.min_revision,
                  "Wait, briefly, for the world to reach it")
      ->check(Between(0, 9e15))
      ->needs("--world");
}

}  // namespace airlane
