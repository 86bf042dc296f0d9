#include "client/cli/query_syntax.h"

#include <utility>

#include "client/cli/request_options.h"
#include "engine/base/limits.h"

namespace airlane {
namespace {

// All the kinds fill in one request, and take what they need of it. With a
// file, a kind that needs one point takes each row's start.
class QueryCommands {
 public:
  explicit QueryCommands(CommandLine& line)
      : line_(line),
        group_(
            line.Group("query", "Cast rays, and ask what is free or in reach")),
        venue_(line.Keep<Venue>()),
        rows_(line.Keep<QueryArguments>()) {}

  QueryArguments& rows() const { return rows_; }
  PathRequest& request() const { return rows_.request; }

  CLI::App& Add(const char* verb, const char* help,
                std::function<SpatialQuery(const PathRequest&)> make_query) {
    CLI::App& command = line_.RemoteCommand(
        group_, verb, help, [*this, make = std::move(make_query)] {
          AIRLANE_ASSIGN_OR_RETURN(const auto requests, RequestsOf(rows_));
          std::vector<SpatialQuery> queries;
          queries.reserve(requests.size());
          for (const PathRequest& each : requests) {
            queries.push_back(make(each));
          }
          return RunQueries(venue_.map_file.empty() ? &line_.client() : nullptr,
                            venue_, queries, rows_, line_.printer());
        });
    AddVenueOptions(line_, command, venue_);
    return command;
  }

  void TakePoint(CLI::App& command) const {
    line_.RequireOneOf(command,
                       {AddPoint(command, "--at", request().start, "The point"),
                        AddQueryFile(command, rows_)});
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
  Venue& venue_;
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
      commands.Add("random", "Pick free points, uniform by volume",
                   [&](const PathRequest& row) {
                     random.access = AccessOf(row);
                     if (random.reach) random.reach = reach;
                     return random;
                   });
  command.add_option("--count", random.count, "Default: 1")
      ->check(Between(1, limits::kRandomPoints));
  command.add_option("--seed", random.seed, "Default: 0")
      ->check(Between(0, 1.8e19));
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
                   "How far a blocked end may move to free space");
  commands.TakeAccess(reach);

  CLI::App& length =
      commands.Add("length", "Give a path's length alone",
                   [](const PathRequest& row) { return PathLength{row}; });
  line.RequireOneOf(length, {AddEndpoints(length, commands.request()),
                             AddQueryOptions(length, commands.rows())});
  AddShapingOptions(length, commands.request());

  DeclareRandom(line, commands);
}

}  // namespace airlane
