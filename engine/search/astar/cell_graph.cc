#include "engine/search/astar/cell_graph.h"

namespace airlane {

Box CellGraph::CellAt(const Voxel& voxel) {
  Box found;
  ForEachCellIn({voxel, voxel + 1}, [&](const Box& cell) { found = cell; });
  return found;
}

void CellGraph::ForEachNeighbour(const VoxelBox& cell, Visit visit) {
  ForEachCellIn(cell.Grown(1).Clipped(within_), [&](const Box& other) {
    if (other.voxels.SharesFaceWith(cell)) visit(other);
  });
}

void CellGraph::ForEachCellIn(const VoxelBox& range, Visit visit) {
  const auto split = [&](const VoxelBox& voxels, BoxId id) {
    const Box whole{voxels.Clipped(within_), id};
    if (zone_costs_ == nullptr) {
      visit(whole);
      return;
    }
    const auto [root, is_new] =
        roots_.try_emplace(whole.key(), static_cast<uint32_t>(parts_.size()));
    if (is_new) parts_.emplace_back();
    VisitParts(root->second, whole, range, visit);
  };
  if (kind_ == Graph::kLeaves) {
    tree_.ForEachLeafIn(
        range, [&](const VoxelBox& leaf) { split(leaf, kRebuiltBox); });
    return;
  }
  tree_.ForEachBoxIn(range, [&](const Box& box) {
    // A cell is not in the baked graph, but uses the landmarks of its box.
    const BoxId id = box.id | kRebuiltFlag;
    if (kind_ == Graph::kBoxes) {
      split(box.voxels, id);
      return;
    }
    ForEachVoxel(box.voxels.Clipped(range), 1, [&](const Voxel& voxel) {
      visit(Box{{voxel, voxel + 1}, id});
    });
  });
}

void CellGraph::VisitParts(uint32_t part, const Box& box, const VoxelBox& range,
                           Visit visit) {
  if (!box.voxels.Overlaps(range)) return;
  if (parts_[part].state == Part::State::kUnknown) {
    parts_[part].state = Part::State::kWhole;
    if (zone_costs_->AsksToSplit(box.voxels)) {
      parts_[part] = {Part::State::kSplit,
                      static_cast<uint32_t>(parts_.size())};
      parts_.resize(parts_.size() + 2);
    }
  }
  if (parts_[part].state == Part::State::kWhole) {
    visit(box);
    return;
  }
  const Voxel size = box.voxels.hi - box.voxels.lo;
  int axis = 0;
  while (size[axis] < MaxComponent(size)) ++axis;
  Box low = box;
  Box high = box;
  low.voxels.hi[axis] = high.voxels.lo[axis] += size[axis] / 2;
  VisitParts(parts_[part].first_half, low, range, visit);
  VisitParts(parts_[part].first_half + 1, high, range, visit);
}

double CellGraph::CountCells(const Octree& tree, Graph kind) {
  double count = 0;
  if (kind == Graph::kLeaves) {
    tree.ForEachLeafIn(tree.extent(),
                       [&](const VoxelBox& /*leaf*/) { ++count; });
    return count;
  }
  tree.ForEachBoxIn(tree.extent(), [&](const Box& box) {
    count += kind == Graph::kBoxes ? 1 : box.voxels.volume();
  });
  return count;
}

}  // namespace airlane
