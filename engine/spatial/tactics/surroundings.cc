#include "engine/spatial/tactics/surroundings.h"

#include <queue>

namespace airlane {
namespace {

constexpr size_t kMostBoxes = 4000;

// The flood measures from portal to portal, so its ways are longer than taut
// ones.
constexpr double kZigzag = 1.4;

}  // namespace

// Dijkstra's search, in which each box is entered from the first that finds it.
std::optional<absl::flat_hash_set<uint64_t>> Surroundings(const View& view,
                                                          const Place& start,
                                                          double distance) {
  if (distance == kInfinity) return std::nullopt;
  absl::flat_hash_set<uint64_t> reached = {start.box.key()};
  std::vector<Place> entries = {start};
  using Item = std::pair<double, size_t>;
  std::priority_queue<Item, std::vector<Item>, std::greater<>> open;
  for (open.emplace(0, 0); !open.empty() && entries.size() <= kMostBoxes;) {
    const double flown = open.top().first;
    const Place from = entries[open.top().second];
    open.pop();
    view.ForEachNeighbour(from.box, [&](const Box& next) {
      const GridPoint entry =
          next.voxels.Clipped(from.box.voxels).NearestInside(from.point, 0);
      const double length = flown + glm::distance(from.point, entry);
      if (length > kZigzag * distance ||
          glm::distance(start.point,
                        next.voxels.NearestInside(start.point, 0)) > distance ||
          !reached.insert(next.key()).second) {
        return;
      }
      open.emplace(length, entries.size());
      entries.push_back({entry, next});
    });
  }
  if (!open.empty()) return std::nullopt;
  return reached;
}

}  // namespace airlane
