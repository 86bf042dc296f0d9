#include "engine/graph/box_graph.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/base/parallel_for.h"

namespace airlane {

namespace {

// About as many boxes as one thread takes at a time.
constexpr size_t kBoxesInASlice = 1024;

// A chunk or an open node.
struct Cell {
  Cube cube;
  BoxRange boxes;
};

// Splits the tree's cells into slices of work for the threads.
std::vector<std::vector<Cell>> SlicesOf(const Octree& tree) {
  std::vector<std::vector<Cell>> slices;
  tree.ForEachNode([&](const Node* node, const Cube& cube) {
    if (node == nullptr || node->is_branch()) return;
    if (node->boxes.begin >= slices.size() * kBoxesInASlice) {
      slices.emplace_back();
    }
    slices.back().push_back({cube, node->boxes});
  });
  return slices;
}

// Bit sets over at most 64 boxes in and beside a cube. A few ANDs find those
// that share a face with a given box in the cube. Rounding outward to the
// cube's cells loses nothing, because the given box is made of whole cells.
class FaceSets {
 public:
  static constexpr size_t kMostBoxes = 64;

  FaceSets(const Cube& cube, std::span<const Box> boxes) {
    for (uint64_t bit = 1; const Box& box : boxes) {
      const VoxelBox cells = CellsOf(cube, box);
      for (int axis = 0; axis < 3; ++axis) {
        At(starting_before_, axis, cells.lo[axis] + 1) |= bit;
        At(ending_after_, axis, cells.hi[axis] - 1) |= bit;
      }
      bit <<= 1;
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (int low = 1, high = kPlanes - 2; high >= 0; ++low, --high) {
        At(starting_before_, axis, low) |= At(starting_before_, axis, low - 1);
        At(ending_after_, axis, high) |= At(ending_after_, axis, high + 1);
      }
    }
  }

  // The box in the cube's cells, plus one, so that the border has index 0.
  static VoxelBox CellsOf(const Cube& cube, const Box& box) {
    return cube.CellsOver(box.voxels.Clipped(cube.voxels().Grown(1)))
        .Moved(Voxel(1));
  }

  // A bit for each box that shares a face with `cells`.
  uint64_t Beside(const VoxelBox& cells) {
    const auto within = [&](int axis, int gap) {
      return At(starting_before_, axis, cells.hi[axis] + gap) &
             At(ending_after_, axis, cells.lo[axis] - gap);
    };
    const uint64_t x = within(0, 0);
    const uint64_t y = within(1, 0);
    const uint64_t z = within(2, 0);
    return (within(0, 1) & ~x & y & z) | (within(1, 1) & x & ~y & z) |
           (within(2, 1) & x & y & ~z);
  }

 private:
  static constexpr int kPlanes = kChunkSide + 3;
  using Sets = std::array<std::array<uint64_t, kPlanes>, 3>;

  static uint64_t& At(Sets& sets, int axis, int plane) {
    return sets[static_cast<size_t>(axis)][static_cast<size_t>(plane)];
  }

  Sets starting_before_{};
  Sets ending_after_{};
};

// The boxes in and beside one cube. They include every neighbour of the boxes
// in that cube. It reuses its memory.
class Vicinity {
 public:
  void Gather(const Octree& tree, const Cube& cube) {
    cube_ = cube;
    boxes_.clear();
    links_.clear();
    sets_.clear();
    for (std::vector<Box>& each : by_bulk_) each.clear();
    tree.ForEachBoxIn(cube.voxels().Grown(1), [&](const Box& box) {
      by_bulk_[static_cast<size_t>(BulkOf(box.voxels))].push_back(box);
    });
    for (size_t bulk = by_bulk_.size(); bulk-- > 0;) {
      boxes_.insert(boxes_.end(), by_bulk_[bulk].begin(), by_bulk_[bulk].end());
    }
    for (const Box& box : boxes_) links_.emplace_back(box);
    for (size_t i = 0; i < boxes_.size(); i += FaceSets::kMostBoxes) {
      sets_.emplace_back(cube, boxes().subspan(i, std::min(FaceSets::kMostBoxes,
                                                           boxes_.size() - i)));
    }
  }

  std::span<const Box> boxes() const { return boxes_; }

  void AddNeighbours(const Box& box, std::vector<Link>& links) {
    const VoxelBox cells = FaceSets::CellsOf(cube_, box);
    for (size_t first = 0; FaceSets & sets : sets_) {
      for (uint64_t left = sets.Beside(cells); left != 0; left &= left - 1) {
        links.push_back(
            links_[first + static_cast<size_t>(std::countr_zero(left))]);
      }
      first += FaceSets::kMostBoxes;
    }
  }

 private:
  Cube cube_;
  std::array<std::vector<Box>, 3> by_bulk_;
  std::vector<Box> boxes_;  // The bulkiest first.
  std::vector<Link> links_;
  std::vector<FaceSets> sets_;
};

}  // namespace

BoxGraph::BoxGraph(const Octree& tree, int threads, Interrupt interrupt)
    : records_((tree.root() == nullptr ? 0 : tree.root()->boxes.end) + 1) {
  // Each slice lists its neighbours separately, and the lists are then joined.
  const std::vector<std::vector<Cell>> slices = SlicesOf(tree);
  std::vector<std::vector<Link>> lists(slices.size());
  ParallelFor(slices.size(), threads, [&](size_t slice) {
    if (interrupt()) return;
    Vicinity vicinity;
    std::vector<Link> list;
    for (const auto& [cube, ids] : slices[slice]) {
      vicinity.Gather(tree, cube);
      for (const Box& box : vicinity.boxes()) {
        if (box.id >= ids.begin && box.id < ids.end) records_[box.id].box = box;
      }
      for (BoxId id = ids.begin; id < ids.end; ++id) {
        records_[id].first_neighbour = static_cast<uint32_t>(list.size());
        vicinity.AddNeighbours(box(id), list);
      }
    }
    lists[slice].assign(list.begin(), list.end());
  });

  size_t total = 0;
  for (const std::vector<Link>& list : lists) total += list.size();
  neighbours_.reserve(total);
  for (size_t slice = 0; slice < slices.size(); ++slice) {
    for (BoxId id = slices[slice].front().boxes.begin;
         id < slices[slice].back().boxes.end; ++id) {
      records_[id].first_neighbour += static_cast<uint32_t>(neighbours_.size());
    }
    neighbours_.insert(neighbours_.end(), lists[slice].begin(),
                       lists[slice].end());
  }
  records_.back().first_neighbour = static_cast<uint32_t>(total);
}

size_t BoxGraph::MemoryBytes() const {
  return records_.capacity() * sizeof(Record) +
         neighbours_.capacity() * sizeof(Link);
}

}  // namespace airlane
