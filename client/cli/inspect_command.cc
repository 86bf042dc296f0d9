// The inspect command.

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/import/model_file.h"
#include "client/inspect/overlay_file.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "engine/geometry/checks.h"
#include "engine/search/pathfinder.h"
#include "engine/search/planning/access_check.h"

namespace airlane {
namespace {

bool HasQueries(const InspectArguments& arguments) {
  return arguments.has_endpoints || !arguments.queries.file.empty();
}

absl::StatusOr<Overlay> FindAndDrawPaths(const std::shared_ptr<const Map>& map,
                                         const InspectArguments& arguments) {
  if (!HasQueries(arguments)) {
    return absl::InvalidArgumentError(
        "paths need --from and --to, or --queries");
  }
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  const Snapshot snapshot(map);
  Pathfinder pathfinder;
  std::vector<Path> paths;
  for (const PathRequest& request : requests) {
    Path path = pathfinder.Find(snapshot, request);
    if (!path.points.empty()) {
      paths.push_back(std::move(path));
    } else if (arguments.has_endpoints) {
      absl::FPrintF(stderr, "airlane: warning: there is no path to show: %s\n",
                    path.message);
    }
  }
  if (!arguments.has_endpoints && paths.size() < requests.size()) {
    absl::FPrintF(
        stderr, "airlane: warning: %d of the %d queries have no path to show\n",
        requests.size() - paths.size(), requests.size());
  }
  return DrawPaths(paths, map->grid().voxel_size() / 2);
}

absl::Status Export(const std::shared_ptr<const Map>& map,
                    const InspectArguments& arguments) {
  const Grid& grid = map->grid();
  const Aabb within = arguments.within.value_or(grid.bounds());
  AIRLANE_RETURN_IF_ERROR(CheckBox("--within", within));
  AIRLANE_ASSIGN_OR_RETURN(
      const size_t layer,
      CheckAgent(*map, arguments.queries.request.radius, {}));
  const Octree& tree = map->layers()[layer].tree();
  const auto shows = [&](const char* what, bool by_default) {
    return arguments.shown.empty()
               ? by_default
               : absl::c_linear_search(arguments.shown, what);
  };

  std::vector<Overlay> overlays;
  if (shows("voxels", true)) {
    AIRLANE_ASSIGN_OR_RETURN(overlays.emplace_back(),
                             DrawBlockedVoxels(grid, tree, within));
  }
  if (shows("boxes", false)) {
    AIRLANE_ASSIGN_OR_RETURN(overlays.emplace_back(),
                             DrawFreeBoxes(grid, tree, within));
  }
  if (shows("paths", HasQueries(arguments))) {
    AIRLANE_ASSIGN_OR_RETURN(overlays.emplace_back(),
                             FindAndDrawPaths(map, arguments));
  }
  const std::string& file = arguments.export_file;
  AIRLANE_ASSIGN_OR_RETURN(
      const std::string bytes,
      InContext(file, EncodeOverlays(std::move(overlays), ExtensionOf(file),
                                     map->level().engine)));
  return WriteFileAtomically(file, bytes);
}

}  // namespace

absl::Status RunInspect(const InspectArguments& arguments,
                        const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const auto map, ReadMapFile(arguments.map_file));
  if (!arguments.export_file.empty()) {
    AIRLANE_RETURN_IF_ERROR(
        CheckOutput(arguments.export_file, arguments.map_file));
    AIRLANE_RETURN_IF_ERROR(Export(map, arguments));
  }
  Inspection inspection{*map, {}, arguments.most_regions};
  for (const Layer& layer : map->layers()) {
    inspection.layers.push_back(Summarize(map->grid(), layer));
  }
  printer.Show(inspection);
  return absl::OkStatus();
}

}  // namespace airlane
