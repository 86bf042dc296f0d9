#include "engine/bake/cell_index.h"

#include <array>
#include <utility>

namespace airlane {
namespace {

// Descends through one listed chunk, nearer eighths first.
class ChunkWalk {
 public:
  ChunkWalk(const VoxelModel& model, const VoxelBox& cells, Probe& probe)
      : model_(model),
        cells_(cells),
        origin_(cells.lo & -kChunkSide),
        listed_(model.listed.at(MortonKey(origin_))),
        probe_(probe) {}

  void Run() { Descend({origin_, kChunkLevel}); }

 private:
  Fill SolidIn(const Cube& cube) const {
    const Fill listed = listed_.FillOf({cube.origin - origin_, cube.level});
    if (listed == Fill::kSome || !model_.lists_free_cells) return listed;
    return listed == Fill::kAll ? Fill::kNone : Fill::kAll;
  }

  Aabb BoundsOf(const Cube& cube) const {
    return model_.ToWorld(cube.voxels().Clipped(cells_));
  }

  void Descend(const Cube& cube) {
    std::array<std::pair<double, unsigned>, 8> order;
    size_t count = 0;
    for (unsigned i = 0; i < 8; ++i) {
      const Cube child = cube.Child(i);
      if (SolidIn(child) == Fill::kNone || !child.voxels().Overlaps(cells_)) {
        continue;
      }
      const double bound = probe_.Bound(BoundsOf(child));
      if (bound >= probe_.score()) continue;
      size_t at = count++;
      for (; at > 0 && order[at - 1].first > bound; --at) {
        order[at] = order[at - 1];
      }
      order[at] = {bound, i};
    }
    for (size_t i = 0; i < count && order[i].first < probe_.score(); ++i) {
      const Cube child = cube.Child(order[i].second);
      if (SolidIn(child) == Fill::kAll) {
        probe_.TryBox(BoundsOf(child));
      } else {
        Descend(child);
      }
    }
  }

  const VoxelModel& model_;
  VoxelBox cells_;
  Voxel origin_;
  const ChunkVoxels& listed_;
  Probe& probe_;
};

// The box round the leaves that have any bit set.
VoxelBox LeavesOf(const ChunkVoxels& cells) {
  constexpr int kSide = ChunkVoxels::kLeafSide;
  VoxelBox used{Voxel(kChunkSide), Voxel(0)};
  ForEachVoxel(Cube().voxels(), kSide, [&](const Voxel& corner) {
    if (cells.leaves[ChunkVoxels::LeafOf(corner)] == 0) return;
    used = {glm::min(used.lo, corner), glm::max(used.hi, corner + kSide)};
  });
  return used;
}

}  // namespace

CellIndex::CellIndex(const VoxelModel& model) {
  model.ForEachPart([&](const Cube& cube, const ChunkVoxels* solid) {
    const VoxelBox cells =
        solid == nullptr ? cube.voxels() : LeavesOf(*solid).Moved(cube.origin);
    const VoxelBox kept = cells.Clipped({Voxel(0), model.size});
    if (!kept.empty()) parts_.push_back({kept, solid == nullptr});
  });
  parts_.shrink_to_fit();
  index_ = BoundsIndex(
      parts_.size(), [&](size_t i) { return model.ToWorld(parts_[i].cells); });
}

void CellIndex::Examine(const VoxelModel& model, Probe& probe) const {
  index_.Descend(probe, [&](size_t i) {
    const Part& part = parts_[i];
    const Aabb bounds = model.ToWorld(part.cells);
    if (probe.Bound(bounds) >= probe.score()) return;
    if (part.all_solid) {
      probe.TryBox(bounds);
    } else {
      ChunkWalk(model, part.cells, probe).Run();
    }
  });
}

}  // namespace airlane
