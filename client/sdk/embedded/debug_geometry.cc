#include "client/sdk/embedded/debug_geometry.h"

#include "absl/strings/str_cat.h"
#include "engine/inspect/cell_pages.h"
#include "engine/runtime/worlds/shared_crowd.h"

namespace airlane {

absl::StatusOr<std::vector<DebugNode>> NodesOf(const Snapshot& snapshot,
                                               const NodeQuery& query) {
  if (const size_t layers = snapshot.map().layers().size();
      query.layer >= layers) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there is no layer ", query.layer, ": the map has ", layers));
  }
  const Grid& grid = snapshot.map().grid();
  CellQuery cells{
      .within = grid.root().voxels(),
      .finest_level = std::min(query.finest_level, grid.root().level)};
  if (query.within) {
    cells.within = grid.VoxelsTouching(*query.within, cells.within);
  }
  std::vector<DebugNode> nodes;
  do {
    const CellPage page = (query.free ? ListFreeNodes : ListSolidNodes)(
        snapshot.view(query.layer), cells);
    for (const CellPage::Cell& cell : page.cells) {
      nodes.push_back({{grid.ToWorld(cell.lo), grid.ToWorld(cell.hi)},
                       static_cast<int>(cell.value)});
    }
    cells.page = page.next;
  } while (cells.page != 0 && nodes.size() < query.most);
  return nodes;
}

std::vector<AgentPath> PathsOf(const WorldTraffic& traffic) {
  std::vector<AgentPath> paths;
  for (const PostedFlight& flight : traffic.Read().flights) {
    paths.push_back({flight.agent, *flight.points});
  }
  const AgentList list = ListAgents(traffic, /*with_paths=*/true);
  auto next = list.paths.begin();
  for (const AgentList::Entry& entry : list.entries) {
    const auto first =
        std::exchange(next, next + static_cast<ptrdiff_t>(entry.path_size));
    if (first != next) paths.push_back({entry.pose.agent, {first, next}});
  }
  return paths;
}

}  // namespace airlane
