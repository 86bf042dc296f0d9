#include "engine/bake/cell_index.h"

#include <bit>

namespace airlane {
namespace {

// Runs a probe down one listed chunk, visiting nearer octants first.
class ChunkWalk {
 public:
  ChunkWalk(const VoxelModel& model, const VoxelBox& cells, const Probe& probe,
            CellIndex::BlockVisitor try_block)
      : model_(model),
        cells_(cells),
        origin_(cells.lo & -kChunkSide),
        listed_(model.listed.at(MortonKey(origin_))),
        probe_(probe),
        try_block_(try_block) {}

  void Run() { Descend({origin_, kChunkLevel}); }

 private:
  Cube Local(const Cube& cube) const {
    return {cube.origin - origin_, cube.level};
  }

  void Descend(const Cube& cube) {
    Probe::OctantBounds bounds;
    const unsigned wanted =
        listed_.OctantsWith(!model_.lists_free_cells, Local(cube));
    for (unsigned left =
             probe_.BoundOctants(model_.ToWorld(cube.voxels()), wanted, bounds);
         left != 0;) {
      auto nearest = static_cast<unsigned>(std::countr_zero(left));
      for (unsigned others = left & (left - 1); others != 0;
           others &= others - 1) {
        const auto i = static_cast<unsigned>(std::countr_zero(others));
        nearest = bounds[i] < bounds[nearest] ? i : nearest;
      }
      if (bounds[nearest] >= probe_.score()) return;
      left ^= 1U << nearest;

      const Cube child = cube.Child(nearest);
      if (listed_.FillOf(Local(child)) == Fill::kSome) {
        Descend(child);
      } else if (const VoxelBox solid = child.voxels().Clipped(cells_);
                 !solid.empty()) {
        try_block_(model_.ToWorld(solid));
      }
    }
  }

  const VoxelModel& model_;
  VoxelBox cells_;
  Voxel origin_;
  const ChunkVoxels& listed_;
  const Probe& probe_;
  CellIndex::BlockVisitor try_block_;
};

// The bounds of the leaves that have any bit set.
VoxelBox LeavesOf(const ChunkVoxels& cells) {
  constexpr int kSide = ChunkVoxels::kLeafSide;
  VoxelBox used{Voxel(kChunkSide), Voxel(0)};
  ForEachVoxel(Cube().voxels(), kSide, [&](const Voxel& corner) {
    if (cells.leaves[ChunkVoxels::LeafOf(corner)] == 0) return;
    used = used.Including({corner, corner + kSide});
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
      parts_.size(), [&](size_t i) { return model.ToWorld(parts_[i].cells); },
      2);
}

void CellIndex::Examine(const VoxelModel& model, const Probe& probe,
                        BlockVisitor try_block) const {
  index_.Descend(probe, [&](size_t i) {
    const Part& part = parts_[i];
    const Aabb bounds = model.ToWorld(part.cells);
    if (probe.Bound(bounds) >= probe.score()) return;
    if (part.all_solid) {
      try_block(bounds);
    } else {
      ChunkWalk(model, part.cells, probe, try_block).Run();
    }
  });
}

void CellIndex::ForEachPillarIn(
    const VoxelModel& model, const Aabb& box, int axis,
    absl::FunctionRef<void(const Aabb&)> visit) const {
  const auto cell_at = [&](const Vec3& point) {
    return Voxel(glm::clamp((point - model.origin) / model.cell_size, Vec3(0),
                            Vec3(model.size)));
  };
  const VoxelBox range{cell_at(box.lo), cell_at(box.hi) + 1};
  index_.AnyIn(box, [&](size_t i) {
    const VoxelBox cells = parts_[i].cells.Clipped(range);
    if (cells.empty()) return false;
    if (parts_[i].all_solid) {
      visit(model.ToWorld(cells));
      return false;
    }
    const ChunkVoxels& listed =
        model.listed.at(MortonKey(cells.lo & -kChunkSide));
    const auto is_solid = [&](const Voxel& cell) {
      return cell[axis] < cells.hi[axis] &&
             listed.Test(cell % kChunkSide) != model.lists_free_cells;
    };
    VoxelBox bases = cells;
    bases.hi[axis] = bases.lo[axis] + 1;
    ForEachVoxel(bases, 1, [&](Voxel cell) {
      for (; cell[axis] < cells.hi[axis]; ++cell[axis]) {
        VoxelBox pillar{cell, cell + 1};
        while (is_solid(cell)) ++cell[axis];
        pillar.hi[axis] = cell[axis];
        if (!pillar.empty()) visit(model.ToWorld(pillar));
      }
    });
    return false;
  });
}

}  // namespace airlane
