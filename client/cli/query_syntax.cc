// The options of the `query` commands, which make spatial queries.

#include <utility>

#include "client/cli/request_options.h"
#include "client/cli/syntax.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

// Declares the `query` subcommands. Their options fill in one shared
// PathRequest, from which each kind of query takes the fields that it needs.
// With a file, a query that needs a single point uses each row's start.
class QueryCommands {
 public:
  explicit QueryCommands(CommandLine& line)
      : line_(line),
        group_(line.Group(
            "query",
            "Cast rays, and ask what is free, in reach, hidden or underfoot")),
        target_(line.Keep<Target>()),
        rows_(line.Keep<QueryArguments>()) {}

  QueryArguments& rows() const { return rows_; }
  PathRequest& request() const { return rows_.request; }

  // For a kind that makes one query of each row.
  CLI::App& Add(const char* verb, const char* help,
                std::function<SpatialQuery(const PathRequest&)> make_query) {
    return AddForAll(
        verb, help,
        [make = std::move(make_query)](const std::vector<PathRequest>& rows) {
          std::vector<SpatialQuery> queries;
          queries.reserve(rows.size());
          for (const PathRequest& row : rows) queries.push_back(make(row));
          return queries;
        });
  }

  CLI::App& AddForAll(
      const char* verb, const char* help,
      std::function<std::vector<SpatialQuery>(const std::vector<PathRequest>&)>
          make_queries) {
    CLI::App& command = line_.RemoteCommand(
        group_, verb, help, [*this, make = std::move(make_queries)] {
          AIRLANE_ASSIGN_OR_RETURN(const auto requests, RequestsOf(rows_));
          return RunQueries(line_.ClientUnless(target_.map_file), target_,
                            make(requests), rows_, line_.printer());
        });
    AddTargetOptions(line_, command, target_);
    return command;
  }

  void TakePoint(CLI::App& command) const {
    CLI::Option* point =
        AddPoint(command, "--at", request().start, "The point");
    CLI::Option* file = AddQueryFile(command, rows_);
    file->each([&rows = rows_](const std::string& /*path*/) {
      rows.point_rows = PointRows::kSingle;
    });
    line_.RequireOneOf(command, {point, file});
  }

  void TakeEnds(CLI::App& command) const {
    line_.RequireOneOf(command, {AddEndpoints(command, request()),
                                 AddQueryFile(command, rows_)});
  }

  void TakeAccess(CLI::App& command) const {
    AddAgentOptions(command, request().radius, request().ignore,
                    request().forbidden_zones);
    AddAltitudeOptions(command, request().altitude);
  }

 private:
  CommandLine& line_;
  CLI::App& group_;
  Target& target_;
  QueryArguments& rows_;
};

Access AccessOf(const PathRequest& request) {
  return {request.radius, request.ignore, request.forbidden_zones,
          request.altitude};
}

void DeclareCast(CommandLine& line, QueryCommands& commands) {
  auto& cast = line.Keep<Cast>();
  CLI::App& command =
      commands.Add("cast", "Find what a ray or a sphere hits first",
                   [&](const PathRequest& row) {
                     return Cast{row.start, row.goal, cast.radius, cast.ignore,
                                 cast.ignore_bodies};
                   });
  commands.TakeEnds(command);
  command.add_option("--radius", cast.radius,
                     "Of the sphere (default: 0, a ray)");
  AddIgnoreOptions(command, cast.ignore);
  command.add_flag("--ignore-bodies", cast.ignore_bodies,
                   "Pass through all bodies");
}

void DeclareNearest(CommandLine& line, QueryCommands& commands) {
  auto& nearest = line.Keep<NearestFree>();
  CLI::App& command = commands.Add(
      "nearest", "Find the nearest free point", [&](const PathRequest& row) {
        return NearestFree{row.start, nearest.max_distance, nearest.same_side,
                           AccessOf(row)};
      });
  commands.TakePoint(command);
  command.add_option("--distance", nearest.max_distance,
                     "The farthest to look (default: any)");
  command.add_flag("--same-side", nearest.same_side,
                   "Keep to the point's side of walls");
  commands.TakeAccess(command);
}

void DeclareRandom(CommandLine& line, QueryCommands& commands) {
  auto& random = line.Keep<RandomPoints>();
  auto& reach = line.Keep<RandomPoints::Reach>();
  CLI::App& command =
      commands.Add("random", "Pick free points where the game is",
                   [&](const PathRequest& row) {
                     random.access = AccessOf(row);
                     if (random.reach) random.reach = reach;
                     return random;
                   });
  AddInRange(command, "--count", random.count, 1, limits::kRandomPoints,
             "Default: 1");
  AddInRange(command, "--seed", random.seed, 0, 1.8e19, "Default: 0");
  command.add_flag("--anywhere", random.anywhere,
                   "Also inside rocks, outside an indoor level, and the like");
  AddBox(command, "--within", random.within, "The region");
  CLI::Option* around = AddPoint(command, "--around", reach.center,
                                 "Only points that a flight from here reaches");
  around->each([&](const std::string& /*point*/) { random.reach = reach; });
  around->needs(
      command
          .add_option("--distance", reach.distance, "The longest such flight")
          ->needs(around));
  commands.TakeAccess(command);
}

void DeclareFoothold(CommandLine& line, QueryCommands& commands) {
  auto& nearest = line.Keep<NearestFootholds>();
  auto& floors = line.Keep<bool>();
  CLI::App& command =
      commands.Add("foothold", "Find the nearest points of any surface",
                   [&](const PathRequest& row) {
                     nearest.point = row.start;
                     if (floors && !nearest.max_slope) {
                       nearest.max_slope = kDefaultSlope;
                     }
                     return nearest;
                   });
  commands.TakePoint(command);
  AddInRange(command, "--count", nearest.count, 1, limits::kFootholds,
             "Default: 1");
  command.add_option("--distance", nearest.max_distance,
                     "The farthest to look (default: any)");
  command.add_flag("--floors", floors, "Leave out walls and ceilings");
  command.add_option("--max-slope", nearest.max_slope,
                     "Of those floors, in degrees (default: 45)");
  AddIgnoreOptions(command, nearest.ignore);
}

void DeclareLanding(CommandLine& line, QueryCommands& commands) {
  auto& places = line.Keep<LandingPlaces>();
  CLI::App& command =
      commands.Add("landing", "Find places to land near a point",
                   [&](const PathRequest& row) {
                     places.point = row.start;
                     return places;
                   });
  commands.TakePoint(command);
  command.add_option("--distance", places.max_distance, "The farthest to look")
      ->required();
  AddInRange(command, "--count", places.count, 1, limits::kLandings,
             "Default: 1");
  command.add_option("--spacing", places.spacing,
                     "The least between two (default: the creature's width)");
  AddPoint(command, "--from", places.from,
           "Where the creature flies now (default: at the point)");
  AddAgentOptions(command, places.radius, places.ignore,
                  places.forbidden_zones);
  AddWalkerChoice(command, places.walker);
}

void DeclareField(CommandLine& line, QueryCommands& commands) {
  auto& field = line.Keep<DistanceField>();
  CLI::App& command = commands.AddForAll(
      "field", "Give many walkers their distance and direction to one goal",
      [&](const std::vector<PathRequest>& rows) {
        if (field.positions.empty()) {
          for (const PathRequest& row : rows) {
            field.positions.push_back(row.start);
          }
        }
        return std::vector<SpatialQuery>{field};
      });
  AddPoint(command, "--to", field.goal, "The goal")->required();
  line.RequireOneOf(command, {AddPoints(command, "--from", field.positions,
                                        "A walker; may be repeated"),
                              AddQueryFile(command, commands.rows())});
  command.add_option("--snap", field.snap_distance,
                     "How far a point may move to walkable ground");
  AddBarrierOptions(command, field.ignore, field.forbidden_zones);
  AddWalkerChoice(command, field.walker);
}

// The options that cover and vantage share.
template <typename Query>
CLI::App& AddTactic(QueryCommands& commands, const char* verb, const char* help,
                    Query& query) {
  CLI::App& command =
      commands.Add(verb, help, [&query](const PathRequest& row) {
        query.at = row.start;
        query.access = AccessOf(row);
        return query;
      });
  commands.TakePoint(command);
  command.add_option("--distance", query.distance, "The longest flight");
  AddInRange(command, "--count", query.count, 1, limits::kTacticalPlaces,
             "Default: 1");
  AddPoints(command, "--taken", query.taken,
            "Another agent's place; may be repeated");
  commands.TakeAccess(command);
  return command;
}

void DeclareTactics(CommandLine& line, QueryCommands& commands) {
  auto& cover = line.Keep<Cover>();
  CLI::App& hiding =
      AddTactic(commands, "cover",
                "Find the nearest places that no threat can see", cover);
  hiding.get_option("--distance")->required();
  AddPoints(hiding, "--threat", cover.threats,
            "Where a threat looks from; may be repeated")
      ->required();

  auto& vantage = line.Keep<Vantage>();
  CLI::App& seeing =
      AddTactic(commands, "vantage",
                "Find the nearest places that see a target", vantage);
  AddPoint(seeing, "--target", vantage.target, "What to see")->required();
  seeing.add_option("--near", vantage.min_range,
                    "The least distance from it (default: 0)");
  seeing
      .add_option("--far", vantage.max_range, "The greatest distance from it")
      ->required();
  seeing.add_option("--min-height", vantage.height.lowest,
                    "The least height above it");
  seeing.add_option("--max-height", vantage.height.highest,
                    "The greatest height above it");
}

}  // namespace

void DeclareQuery(CommandLine& line) {
  QueryCommands commands(line);
  DeclareCast(line, commands);

  CLI::App& free = commands.Add("free", "Tell whether a point is free",
                                [](const PathRequest& row) {
                                  return IsFree{row.start, AccessOf(row)};
                                });
  commands.TakePoint(free);
  commands.TakeAccess(free);

  DeclareNearest(line, commands);

  CLI::App& reach = commands.Add(
      "reach", "Tell whether a path exists", [](const PathRequest& row) {
        return CanReach{row.start, row.goal, row.snap_distance, AccessOf(row)};
      });
  commands.TakeEnds(reach);
  reach.add_option("--snap", commands.request().snap_distance,
                   "How far a blocked end may move to free space (default: off "
                   "any surface that it is on; 0 moves none)");
  commands.TakeAccess(reach);

  CLI::App& length =
      commands.Add("length", "Give a path's length alone",
                   [](const PathRequest& row) { return PathLength{row}; });
  line.RequireOneOf(length, {AddEndpoints(length, commands.request()),
                             AddQueryOptions(length, commands.rows())});
  AddCurveOptions(line, length, commands.request());
  AddWalkingOptions(length, commands.request());

  DeclareRandom(line, commands);
  DeclareTactics(line, commands);
  DeclareFoothold(line, commands);
  DeclareLanding(line, commands);
  DeclareField(line, commands);
}

}  // namespace airlane
