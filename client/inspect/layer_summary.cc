#include "client/inspect/layer_summary.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace airlane {
namespace {

double VolumeOf(const Vec3& size) { return size.x * size.y * size.z; }

std::vector<LevelCounts> CountNodes(const Grid& grid, const Octree& tree) {
  std::vector<LevelCounts> levels;
  tree.ForEachNode([&](const Node* node, const Cube& cube) {
    const auto depth = static_cast<size_t>(tree.cube().level - cube.level);
    if (depth == levels.size()) {
      levels.push_back({cube.side() * grid.voxel_size()});
    }
    LevelCounts& level = levels[depth];
    ++(node == nullptr     ? level.blocked
       : node->is_open()   ? level.open
       : node->is_branch() ? level.branches
                           : level.chunks);
  });
  return levels;
}

std::vector<RegionSummary> MeasureRegions(const Grid& grid,
                                          const Layer& layer) {
  std::vector<RegionSummary> regions(layer.components().size());
  std::vector<double> largest_boxes(regions.size());
  for (BoxId id = 0; id < layer.graph().size(); ++id) {
    const ComponentId component = layer.components().of(id);
    RegionSummary& region = regions[component];
    const Aabb box = grid.ToWorld(layer.graph().box(id).voxels);
    const double volume = VolumeOf(box.size());
    region.volume += volume;
    ++region.boxes;
    region.bounds.Include(box);
    if (volume > largest_boxes[component]) {
      largest_boxes[component] = volume;
      region.point = box.center();
    }
  }
  std::ranges::stable_sort(regions, std::greater(), &RegionSummary::volume);
  return regions;
}

}  // namespace

LayerSummary Summarize(const Grid& grid, const Layer& layer) {
  const Octree& tree = layer.tree();
  size_t links = 0;
  for (BoxId id = 0; id < layer.graph().size(); ++id) {
    links += layer.graph().neighbours(id).size();
  }
  return {.radius = layer.radius(),
          .levels = CountNodes(grid, tree),
          .boxes = layer.graph().size(),
          .portals = links / 2,
          .regions = MeasureRegions(grid, layer),
          .memory_bytes = layer.MemoryBytes(),
          .full_octree_bytes = (std::pow(8.0, tree.cube().level + 1) - 1) / 7,
          .uniform_grid_bytes =
              VolumeOf(Vec3(glm::max(tree.extent().hi - tree.extent().lo, 0)))};
}

}  // namespace airlane
