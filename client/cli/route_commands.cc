// The route command, with and without a server.

#include <algorithm>
#include <span>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "client/import/query_file.h"
#include "engine/base/parallel_for.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

GroupRequest GroupOf(std::span<const PathRequest> batch, const Vec3& goal) {
  GroupRequest group{.each = batch.front()};
  group.each.goal = goal;
  for (const PathRequest& request : batch) {
    group.starts.push_back(request.start);
  }
  return group;
}

// Works in rounds: sends one batch from each thread, and then prints the
// answers in order.
absl::Status RouteAll(Client& client, const std::string& world,
                      const std::vector<PathRequest>& requests,
                      const RouteArguments& arguments, const Printer& printer) {
  const Revision least{.number = arguments.target.min_revision};
  ProgressBar bar("routing");
  std::vector<Client::PathsReply> batches(
      static_cast<size_t>(arguments.threads));
  for (size_t done = 0; done < requests.size();) {
    const std::span<const PathRequest> left = std::span(requests).subspan(done);
    // A group's paths depend on who is in it, so the size of a group must not
    // depend on the number of threads.
    const size_t share = (left.size() + batches.size() - 1) / batches.size();
    const size_t size = arguments.group_goal ? arguments.batch
                                             : std::min(arguments.batch, share);
    const size_t count =
        std::min(batches.size(), (left.size() + size - 1) / size);
    ParallelFor(count, arguments.threads, [&](size_t i) {
      const auto batch =
          left.subspan(i * size, std::min(size, left.size() - i * size));
      batches[i] =
          arguments.group_goal
              ? client.FindGroupPaths(
                    world, GroupOf(batch, *arguments.group_goal), least)
              : client.FindPaths(world, batch, least);
    });
    bar.Clear();
    for (const auto& batch : std::span(batches).first(count)) {
      AIRLANE_RETURN_IF_ERROR(batch.status());
      for (const Path& path : batch->value) {
        if (!arguments.queries.file.empty()) {
          printer.ShowRow(done * arguments.queries.every, path);
        } else if (path.status == PathStatus::kInvalid) {
          return absl::InvalidArgumentError(path.message);
        } else {
          printer.Show(path);
        }
        ++done;
      }
    }
    bar.Show(static_cast<double>(done) / static_cast<double>(requests.size()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<PathRequest>> RequestsOf(
    const QueryArguments& arguments) {
  if (arguments.file.empty()) return std::vector{arguments.request};
  AIRLANE_ASSIGN_OR_RETURN(
      const std::vector<Query> queries,
      ReadQueries(arguments.file, arguments.every, arguments.point_rows));
  std::vector<PathRequest> requests(queries.size(), arguments.request);
  for (size_t i = 0; i < queries.size(); ++i) {
    requests[i].start = queries[i].start;
    requests[i].goal = queries[i].goal;
  }
  return requests;
}

absl::Status RunRoute(Client* client, const RouteArguments& arguments,
                      const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  if (client != nullptr) {
    return RouteAll(*client, arguments.target.world, requests, arguments,
                    printer);
  }

  // Nobody else uses this runtime, so its limits are set high enough that it
  // never refuses a request or times out.
  AIRLANE_ASSIGN_OR_RETURN(
      const Runtime runtime,
      OpenLocalWorld(arguments.target.map_file,
                     {.workers = arguments.threads,
                      .max_queue = 2 * requests.size(),
                      .max_expansions = limits::kExpansions}));
  Client local(runtime, {.timeout = limits::kMaxLifetime});
  if (!arguments.obstacles.empty()) {
    AIRLANE_RETURN_IF_ERROR(
        local.ApplyBatch(kLocalWorld, arguments.obstacles).status());
  }
  return RouteAll(local, kLocalWorld, requests, arguments, printer);
}

}  // namespace airlane
