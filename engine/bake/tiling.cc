#include "engine/bake/tiling.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"

namespace airlane {

absl::StatusOr<Tiling> Tiling::Create(const Grid& grid, int up, int level) {
  if (level < kChunkLevel || level > grid.root().level ||
      std::ldexp(grid.voxel_size(), level - kChunkLevel) <
          grid.coarsest_voxel_size()) {
    return absl::InvalidArgumentError(
        "a tile must be at least one chunk wide, and no wider than its map");
  }
  Tiling tiling;
  tiling.level_ = level;
  tiling.across_ = 3 - up;
  const VoxelBox extent = grid.VoxelsTouching(
      grid.bounds().Grown(-2 * kRounding * grid.voxel_size()),
      grid.root().voxels());
  const Voxel counts = ((extent.hi - 1) >> level) + 1;
  tiling.columns_ = counts.x;
  if (const int64_t count = int64_t{counts.x} * counts[tiling.across_];
      count > limits::kTiles) {
    return absl::InvalidArgumentError(
        absl::StrCat("that makes ", count, " tiles, and the limit is ",
                     limits::kTiles, "; make them larger"));
  }
  for (int row = 0; row < counts[tiling.across_]; ++row) {
    for (int x = 0; x < counts.x; ++x) {
      VoxelBox column{Voxel(x << level), Voxel((x + 1) << level)};
      column.lo[tiling.across_] = row << level;
      column.hi[tiling.across_] = (row + 1) << level;
      column.lo[up] = 0;
      column.hi[up] = grid.root().side();
      tiling.tiles_.push_back({absl::StrCat("tile-", x, "-", row), column});
    }
  }
  tiling.index_ = BoundsIndex(
      tiling.tiles_.size(),
      [&](size_t i) { return grid.ToWorld(tiling.tiles_[i].column); }, 1);
  return tiling;
}

const MapTile* Tiling::At(const Voxel& voxel) const {
  const int x = voxel.x >> level_;
  const int64_t index = int64_t{voxel[across_] >> level_} * columns_ + x;
  return x >= 0 && x < columns_ && index >= 0 && index < std::ssize(tiles_)
             ? &tiles_[static_cast<size_t>(index)]
             : nullptr;
}

const MapTile* Tiling::Find(absl::string_view name) const {
  const auto found = std::ranges::find(tiles_, name, &MapTile::name);
  return found == tiles_.end() ? nullptr : &*found;
}

Grid Tiling::GridOf(const Grid& frame, const MapTile& tile) {
  if (frame.plan().volumes.empty()) return frame;
  const Aabb column = frame.ToWorld(tile.column);
  VolumePlan plan{.volumes = {},
                  .gap = frame.plan().gap,
                  .gap_voxel_size = frame.plan().gap_voxel_size};
  for (const Volume& volume : frame.plan().volumes) {
    if (volume.bounds.Touches(column)) {
      plan.volumes.push_back({absl::StrCat("volume-", plan.volumes.size()),
                              volume.bounds, volume.voxel_size});
    }
  }
  // A plan needs a volume, so an open tile gets one that is like the gap.
  if (plan.volumes.empty()) {
    plan.volumes.push_back({"gap", frame.bounds(), plan.gap_voxel_size});
  }
  Grid grid = frame;
  grid.SetVolumes(std::move(plan))
      .IgnoreError();  // The frame has accepted these.
  return grid;
}

}  // namespace airlane
