// Greedily merges a chunk's free voxels into boxes, which searches use as
// nodes.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/octree/chunk_voxels.h"
#include "engine/octree/voxel.h"

namespace airlane {

// A box within one chunk, packed with a byte for each axis so that one
// subtraction compares all three.
class LocalBox {
 public:
  explicit LocalBox(const VoxelBox& box)
      : lo_(Pack(box.lo)), hi_(Pack(box.hi)) {}

  VoxelBox voxels() const { return {Unpack(lo_), Unpack(hi_)}; }

  bool Overlaps(const LocalBox& other) const {
    return (Below(lo_, other.hi_) & Below(other.lo_, hi_)) == kSigns;
  }

  // True if the boxes overlap along exactly two axes, and touch along the
  // third.
  bool SharesFaceWith(const LocalBox& other) const {
    const uint32_t overlap = Below(lo_, other.hi_) & Below(other.lo_, hi_);
    const uint32_t apart = Below(hi_, other.lo_) | Below(other.hi_, lo_);
    const uint32_t axes = (overlap >> 7) * 0x010101 >> 16 & 0xff;
    return (axes | apart) == 2;
  }

 private:
  static constexpr uint32_t kSigns = 0x808080;

  static uint32_t Pack(const Voxel& v) {
    return static_cast<uint32_t>(v.x | v.y << 8 | v.z << 16);
  }
  static Voxel Unpack(uint32_t bits) {
    return {bits & 255, bits >> 8 & 255, bits >> 16};
  }
  // Sets the top bit of each byte in which a < b.
  static uint32_t Below(uint32_t a, uint32_t b) {
    return (b + 0x7f7f7f - a) & kSigns;
  }

  uint32_t lo_;
  uint32_t hi_;
};

// Covers the voxels that are not in `blocked` with few, fat, disjoint boxes.
// The result depends on `blocked` alone, which is why a rebuilt chunk equals a
// freshly baked one.
std::vector<LocalBox> MergeFreeVoxels(const ChunkVoxels& blocked);

}  // namespace airlane
