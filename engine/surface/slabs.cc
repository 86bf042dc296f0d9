#include "engine/surface/slabs.h"

#include <algorithm>
#include <functional>

namespace airlane {
namespace {

// Grows slabs greedily, one at a time.
class Merger {
 public:
  Merger(CellGrid& floors, const Gait& gait)
      : floors_(floors),
        joined_(floors.Join(gait)),
        // This limit keeps two slabs over one column from starting in the same
        // voxel, which is how the search tells slabs apart.
        most_climb_(gait.height - kPerVoxel),
        step_(gait.step),
        members_(floors.rect.area()) {
    for (FloorCell& cell : floors.cells) cell.slab = CellGrid::kNone;
  }

  struct Seed {
    uint32_t cell;
    Column column;
    int room = 1;  // Its distance from the nearest edge, in cells.
  };

  // Every cell, those farthest from an edge first. The distances take two
  // passes, one forward and one backward.
  std::vector<Seed> Seeds() const {
    std::vector<Seed> seeds;
    seeds.reserve(floors_.cells.size());
    const auto room_from = [&](uint32_t cell, size_t side) {
      const uint32_t beside = joined_[cell][side];
      return beside == CellGrid::kNone ? 1 : seeds[beside].room + 1;
    };
    floors_.ForEachCell([&](const Column& column, const FloorCell& each) {
      const uint32_t cell = floors_.IndexOf(each);
      seeds.push_back(
          {cell, column, std::min(room_from(cell, 2), room_from(cell, 3))});
    });
    for (auto cell = static_cast<uint32_t>(seeds.size()); cell-- > 0;) {
      seeds[cell].room =
          std::min({seeds[cell].room, room_from(cell, 0), room_from(cell, 1)});
    }
    std::ranges::stable_sort(seeds, std::greater(), &Seed::room);
    return seeds;
  }

  // Grows the slab with that index from the seed, on all four sides in turn.
  Slab Grow(const Seed& seed, uint32_t slab, const Axes& axes) {
    slab_ = slab;
    rect_ = {seed.column, seed.column + 1};
    lowest_ = highest_ = floors_.cells[seed.cell].top;
    Take(seed.column, seed.cell);
    for (unsigned open = (1U << kSides) - 1; open != 0;) {
      for (size_t side = 0; side < kSides; ++side) {
        if ((open >> side & 1) != 0 && !AddRow(side)) open ^= 1U << side;
      }
    }
    const VoxelBox box = axes.Raise(rect_, lowest_ / kPerVoxel,
                                    (highest_ + step_) / kPerVoxel + 2);
    return {rect_, {box, kSlabFlags | slab}};
  }

 private:
  void Take(const Column& column, uint32_t cell) {
    members_[floors_.rect.IndexOf(column)] = cell;
    floors_.cells[cell].slab = slab_;
  }

  bool AddRow(size_t side) {
    const Rect edge = rect_.Edge(side);
    const auto beyond = [&](const Column& column) {
      return joined_[members_[floors_.rect.IndexOf(column)]][side];
    };
    const size_t along = 1 - side % 2;
    Height lowest = lowest_;
    Height highest = highest_;
    uint32_t last = CellGrid::kNone;
    for (Column at = edge.lo; edge.Contains(at); at += StepTo(along)) {
      const uint32_t cell = beyond(at);
      if (cell == CellGrid::kNone ||
          floors_.cells[cell].slab != CellGrid::kNone ||
          (last != CellGrid::kNone && joined_[last][along] != cell)) {
        return false;
      }
      lowest = std::min(lowest, floors_.cells[cell].top);
      highest = std::max(highest, floors_.cells[cell].top);
      last = cell;
    }
    if (highest - lowest > most_climb_) return false;
    lowest_ = lowest;
    highest_ = highest;
    edge.ForEach(
        [&](const Column& at) { Take(at + StepTo(side), beyond(at)); });
    (side < 2 ? rect_.hi : rect_.lo) += StepTo(side);
    return true;
  }

  CellGrid& floors_;
  std::vector<CellGrid::Neighbours> joined_;
  Height most_climb_;
  Height step_;

  // The state of the slab that is growing.
  std::vector<uint32_t> members_;  // Its cell in each column.
  uint32_t slab_ = 0;
  Rect rect_;
  Height lowest_ = 0;
  Height highest_ = 0;
};

}  // namespace

std::vector<Slab> MergeCells(CellGrid& floors, const Gait& gait,
                             const Axes& axes) {
  Merger merger(floors, gait);
  std::vector<Slab> slabs;
  for (const Merger::Seed& seed : merger.Seeds()) {
    if (floors.cells[seed.cell].slab != CellGrid::kNone) continue;
    const auto index = static_cast<uint32_t>(slabs.size());
    slabs.push_back(merger.Grow(seed, index, axes));
  }
  slabs.shrink_to_fit();
  return slabs;
}

}  // namespace airlane
