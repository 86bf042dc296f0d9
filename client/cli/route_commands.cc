// The route command, with and without a server.

#include <algorithm>
#include <span>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "client/import/query_file.h"
#include "engine/base/parallel_for.h"
#include "engine/base/status_macros.h"
#include "engine/search/pathfinder.h"

namespace airlane {
namespace {

// Answers a batch on each thread, prints them in order, and goes on.
absl::Status RouteAll(const std::vector<PathRequest>& requests,
                      const RouteArguments& arguments, const Printer& printer,
                      absl::FunctionRef<absl::StatusOr<std::vector<Path>>(
                          size_t thread, std::span<const PathRequest>)>
                          answer) {
  ProgressBar bar("routing");
  std::vector<absl::StatusOr<std::vector<Path>>> batches(
      static_cast<size_t>(arguments.threads));
  for (size_t done = 0; done < requests.size();) {
    const std::span<const PathRequest> left = std::span(requests).subspan(done);
    // A path depends on its group, which must not depend on the threads.
    const size_t share = (left.size() + batches.size() - 1) / batches.size();
    const size_t size = arguments.group_goal ? arguments.batch
                                             : std::min(arguments.batch, share);
    const size_t count =
        std::min(batches.size(), (left.size() + size - 1) / size);
    ParallelFor(count, arguments.threads, [&](size_t i) {
      batches[i] = answer(
          i, left.subspan(i * size, std::min(size, left.size() - i * size)));
    });
    bar.Clear();
    for (const auto& batch : std::span(batches).first(count)) {
      AIRLANE_RETURN_IF_ERROR(batch.status());
      for (const Path& path : *batch) {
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

GroupRequest GroupOf(std::span<const PathRequest> batch, const Vec3& goal) {
  GroupRequest group{.each = batch.front()};
  group.each.goal = goal;
  for (const PathRequest& request : batch) {
    group.starts.push_back(request.start);
  }
  return group;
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

absl::Status RunLocalRoute(const RouteArguments& arguments,
                           const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           ReadMapFile(arguments.venue.map_file));
  const Snapshot snapshot(map);
  std::vector<Pathfinder> pathfinders(static_cast<size_t>(arguments.threads));
  return RouteAll(
      requests, arguments, printer,
      [&](size_t thread, std::span<const PathRequest> batch) {
        if (arguments.group_goal) {
          return pathfinders[thread].FindGroup(
              snapshot, GroupOf(batch, *arguments.group_goal));
        }
        std::vector<Path> paths;
        for (const PathRequest& request : batch) {
          paths.push_back(pathfinders[thread].Find(snapshot, request));
        }
        return absl::StatusOr<std::vector<Path>>(std::move(paths));
      });
}

absl::Status RunRemoteRoute(Client& client, const RouteArguments& arguments,
                            const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  return RouteAll(
      requests, arguments, printer,
      [&](size_t /*thread*/, std::span<const PathRequest> batch)
          -> absl::StatusOr<std::vector<Path>> {
        const std::string& world = arguments.venue.world;
        const Revision least{.number = arguments.venue.min_revision};
        AIRLANE_ASSIGN_OR_RETURN(
            auto reply,
            arguments.group_goal
                ? client.FindGroupPaths(
                      world, GroupOf(batch, *arguments.group_goal), least)
                : client.FindPaths(world, batch, least));
        return std::move(reply.value);
      });
}

}  // namespace airlane
