// The compare command, which runs the same queries under several settings.

#include <algorithm>
#include <map>

#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "engine/base/status_macros.h"
#include "engine/search/astar/cell_graph.h"
#include "engine/search/pathfinder.h"
#include "engine/search/planning/request_plan.h"

namespace airlane {

absl::Status RunCompare(const CompareArguments& arguments,
                        const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr snapshot,
                           ReadLocalSnapshot(arguments.map_file));
  size_t layer = 0;
  for (const auto& [name, search] : arguments.settings) {
    PathRequest request = arguments.queries.request;
    request.search = search;
    AIRLANE_ASSIGN_OR_RETURN(const RequestPlan plan,
                             RequestPlan::Parse(snapshot->map(), request));
    layer = plan.layer();
  }

  ProgressBar bar("comparing");
  const auto count = static_cast<double>(requests.size());
  std::map<Graph, double> cells;
  std::vector<SettingResult> results;
  std::vector<double> first_lengths;  // Zero where the path is not complete.
  for (const auto& [name, search] : arguments.settings) {
    if (!cells.contains(search.graph)) {
      cells[search.graph] =
          CellGraph::CountCells(snapshot->view(layer).tree(), search.graph);
    }
    SettingResult result{name, cells[search.graph], requests.size()};
    Pathfinder pathfinder;
    double compared = 0;
    for (size_t i = 0; i < requests.size(); ++i) {
      requests[i].search = search;
      const Path path = pathfinder.Find(*snapshot, requests[i]);
      const double length =
          path.status == PathStatus::kComplete ? path.length : 0;
      if (results.empty()) first_lengths.push_back(length);
      result.complete += path.status == PathStatus::kComplete ? 1 : 0;
      result.expansions += path.expansions / count;
      result.micros += Micros(path.search_time) / count;
      result.length += length;
      if (length > 0 && first_lengths[i] > 0) {
        result.length_ratio += length / first_lengths[i];
        ++compared;
      }
      bar.Show((static_cast<double>(results.size()) +
                static_cast<double>(i) / count) /
               static_cast<double>(arguments.settings.size()));
    }
    result.length /= std::max(1.0, static_cast<double>(result.complete));
    result.length_ratio /= std::max(1.0, compared);
    results.push_back(result);
  }
  bar.Clear();
  printer.Show(results);
  return absl::OkStatus();
}

}  // namespace airlane
