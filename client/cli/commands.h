// What each `airlane` subcommand does, given arguments that have been parsed.
#pragma once

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "client/cli/printer.h"
#include "client/import/level_file.h"
#include "client/load/load_run.h"
#include "client/load/swarm_run.h"
#include "client/sdk/client.h"
#include "engine/bake/bake.h"

namespace airlane {

// The voxel size of a mesh, unless one is given.
inline constexpr double kMeshVoxelSize = 0.25;

struct BakeArguments {
  std::string level;
  std::string output;
  Placement placement;
  UpAxis up = UpAxis::kY;
  std::optional<double> voxel_size;  // A voxel level's own by default.
  BakeOptions options;
};

// The queries of `route` and `load`.
struct QueryArguments {
  PathRequest request;  // With a file, all but its two ends apply to each row.
  std::string file;
  size_t every = 1;
};

struct RouteArguments {
  std::string map_file;
  std::string world;
  QueryArguments queries;
  int threads = 1;
  size_t batch = 128;
  uint64_t min_revision = 0;
};

struct LoadArguments {
  QueryArguments queries;
  LoadOptions replay;  // Its world and duration are a swarm's too.
  SwarmOptions swarm;  // With no agents, the queries are replayed.
  std::optional<double> ramp_p99_ms;
  std::string report_file;
};

absl::StatusOr<std::vector<PathRequest>> RequestsOf(
    const QueryArguments& arguments);

// Finds, before long work, the mistakes that would waste it or do harm.
absl::Status CheckOutput(const std::string& output, const std::string& input);

absl::Status RunBake(const BakeArguments& arguments, const Printer& printer);

absl::Status RunUpload(Client& client, const std::string& name,
                       const std::string& file, const Printer& printer);

absl::Status RunLocalRoute(const RouteArguments& arguments,
                           const Printer& printer);
absl::Status RunRemoteRoute(Client& client, const RouteArguments& arguments,
                            const Printer& printer);

absl::Status RunLoad(Client& client, const LoadArguments& arguments,
                     const Printer& printer);

}  // namespace airlane
