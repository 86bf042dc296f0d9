#include "engine/octree/box_merge.h"

#include <bit>

namespace airlane {
namespace {

uint32_t BitsBetween(int lo, int hi) { return (1U << hi) - (1U << lo); }

// Seeds boxes at the largest aligned free cubes, and grows each on all six
// sides in turn.
class BoxMerger {
 public:
  explicit BoxMerger(const ChunkVoxels& blocked) : taken_(blocked.ToRows()) {}

  std::vector<LocalBox> Run() && {
    for (int side = kChunkSide / 2; side >= 1; side /= 2) {
      for (int z = 0; z < kChunkSide; z += side) {
        for (int y = 0; y < kChunkSide; y += side) SeedAlongX(y, z, side);
      }
    }
    boxes_.shrink_to_fit();
    return std::move(boxes_);
  }

 private:
  uint16_t& Row(int y, int z) {
    return taken_[static_cast<size_t>(z)][static_cast<size_t>(y)];
  }

  // The x positions taken in any row of `box`.
  uint32_t TakenAcross(const VoxelBox& box) {
    uint32_t taken = 0;
    for (int z = box.lo.z; z < box.hi.z; ++z) {
      for (int y = box.lo.y; y < box.hi.y; ++y) taken |= Row(y, z);
    }
    return taken;
  }

  void SeedAlongX(int y, int z, int side) {
    VoxelBox seed{{0, y, z}, {0, y + side, z + side}};
    uint32_t taken = TakenAcross(seed);
    for (int x = 0; x < kChunkSide && taken != 0xffff; x += side) {
      if ((taken & BitsBetween(x, x + side)) != 0) continue;
      seed.lo.x = x;
      seed.hi.x = x + side;
      taken |= Claim(Grow(seed, taken));
    }
  }

  // `taken` is TakenAcross(box), which makes growth along x a single test.
  VoxelBox Grow(VoxelBox box, uint32_t taken) {
    for (unsigned open_sides = 0b111111; open_sides != 0;) {
      for (unsigned sides = open_sides; sides != 0; sides &= sides - 1) {
        const int side = std::countr_zero(sides);
        if (!GrowSide(side / 2, side % 2 == 0, box, taken)) {
          open_sides ^= 1U << side;
        }
      }
    }
    return box;
  }

  bool GrowSide(int axis, bool upward, VoxelBox& box, uint32_t& taken) {
    VoxelBox slab = box;
    slab.lo[axis] = upward ? box.hi[axis] : box.lo[axis] - 1;
    slab.hi[axis] = slab.lo[axis] + 1;
    if (slab.lo[axis] < 0 || slab.hi[axis] > kChunkSide) return false;
    const uint32_t with_slab = axis == 0 ? taken : taken | TakenAcross(slab);
    if ((with_slab & BitsBetween(slab.lo.x, slab.hi.x)) != 0) return false;
    taken = with_slab;
    box = box.Including(slab);
    return true;
  }

  // Returns the x positions that `box` takes.
  uint16_t Claim(const VoxelBox& box) {
    const auto bits = static_cast<uint16_t>(BitsBetween(box.lo.x, box.hi.x));
    for (int z = box.lo.z; z < box.hi.z; ++z) {
      for (int y = box.lo.y; y < box.hi.y; ++y) Row(y, z) |= bits;
    }
    boxes_.emplace_back(box);
    return bits;
  }

  ChunkVoxels::Rows taken_;
  std::vector<LocalBox> boxes_;
};

}  // namespace

std::vector<LocalBox> MergeFreeVoxels(const ChunkVoxels& blocked) {
  return BoxMerger(blocked).Run();
}

}  // namespace airlane
