// What each `airlane` subcommand does, given arguments that have been parsed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/printer.h"
#include "client/import/level_file.h"
#include "client/import/query_file.h"
#include "client/load/load_run.h"
#include "client/load/swarm_run.h"
#include "client/sdk/client.h"
#include "engine/bake/bake.h"
#include "engine/bake/map.h"
#include "engine/runtime/runtime.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The level options of `bake` and `map bake`. Absent or empty values are taken
// from the scene file, if there is one.
struct LevelArguments {
  std::vector<std::string> files;
  Scene scene{.options = {.voxel_size = std::nullopt, .radii = {}}};
  std::optional<Collision> collision;
  std::optional<Gap> gap;
  std::optional<double> max_slope;  // Of every walker.

  // For the files that are not scenes.
  Placement placement;
  std::optional<UpAxis> file_up;
  HeightmapLayout heightmap;

  bool explain = false;
  std::optional<double> tile_size;
};

// The queries of `route` and `load`.
struct QueryArguments {
  PointRows point_rows = PointRows::kPaired;
  // With a file, each row supplies the start and the goal, and this the rest.
  PathRequest request;
  std::string file;
  size_t every = 1;
};

// What a command works on: a file, or else a world on the server.
struct Target {
  std::string map_file;
  std::string world;
  uint64_t min_revision = 0;
};

struct CompareArguments {
  std::string map_file;
  QueryArguments queries;
  std::vector<std::pair<std::string, SearchOptions>> settings;  // With names.
};

struct RouteArguments {
  Target target;
  QueryArguments queries;
  int threads = 1;
  size_t batch = 128;
  std::optional<Vec3> group_goal;  // Replaces each row's own goal.
  std::vector<Edit> obstacles;     // To add to the map's world first.
};

struct FlyArguments {
  Target target;
  QueryArguments queries;
  double seconds = 0;
  std::optional<double> speed;
  std::optional<double> acceleration;
  double tick_rate = 30;
  uint32_t delay = 0;
};

struct InspectArguments {
  std::string map_file;
  size_t most_regions = 10;
  std::string export_file;
  // What to export. Empty means voxels, and paths too if there are queries.
  std::vector<std::string> shown;
  std::optional<Aabb> within;
  QueryArguments queries;
  bool has_endpoints = false;
};

struct LoadArguments {
  std::string map_file;  // If it is given, the test needs no server.
  QueryArguments queries;
  LoadOptions replay;  // A swarm also uses its world and duration.
  SwarmOptions swarm;  // With no agents, the queries are replayed.
  std::optional<double> ramp_p99_ms;
  std::string report_file;
};

absl::StatusOr<std::vector<PathRequest>> RequestsOf(
    const QueryArguments& arguments);

// Checks that `output` can be written and would not overwrite `input`. Call it
// before long work, so that the work is not wasted.
absl::Status CheckOutput(const std::string& output, const std::string& input);

absl::StatusOr<std::shared_ptr<const Map>> ReadMapFile(const std::string& file);

// Starts a runtime in this process, with one world, kLocalWorld, that uses the
// map in `file`. It loads all of any tiles if they fit in memory, and otherwise
// streams them.
inline constexpr const char* kLocalWorld = "local";
absl::StatusOr<Runtime> OpenLocalWorld(const std::string& file,
                                       RuntimeOptions options);

// That world's snapshot, for a command that searches by itself.
absl::StatusOr<SnapshotPtr> ReadLocalSnapshot(const std::string& file);

absl::Status RunBake(const LevelArguments& arguments, const std::string& output,
                     const Printer& printer);
absl::Status RunRemoteBake(Client& client, const std::string& name,
                           const LevelArguments& arguments,
                           const Printer& printer);

absl::Status RunInspect(const InspectArguments& arguments,
                        const Printer& printer);

// Deletes a map, and those of its tiles that no other map has.
absl::Status RunDeleteMap(Client& client, const std::string& name,
                          const Printer& printer);

absl::Status RunUpload(Client& client, const std::string& name,
                       const std::string& file, const Printer& printer);

// Here and below, the client is null if the command works on a map file.
absl::Status RunRoute(Client* client, const RouteArguments& arguments,
                      const Printer& printer);

absl::Status RunFly(Client* client, const FlyArguments& arguments,
                    const Printer& printer);

absl::Status RunCompare(const CompareArguments& arguments,
                        const Printer& printer);

// `rows` supplies the row numbers that are printed with the answers.
absl::Status RunQueries(Client* client, const Target& target,
                        std::span<const SpatialQuery> queries,
                        const QueryArguments& rows, const Printer& printer);

absl::Status RunLoad(Client* server, LoadArguments arguments,
                     const Printer& printer);

}  // namespace airlane
