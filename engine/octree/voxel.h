// The types and tolerances of grid space, in which positions are measured in
// voxels. Voxel v is the unit cube from corner v to corner v + 1.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/geometry/vec.h"

namespace airlane {

using Voxel = glm::ivec3;

// A position measured in voxels. The qualifier changes no arithmetic; it makes
// a type that does not mix with the world's Vec3.
using GridPoint = glm::vec<3, double, glm::mediump>;

// A polyline.
using Line = std::vector<GridPoint>;

// Every point of a path keeps this far, in voxels and along each axis, from all
// blocked voxels. So a path never touches one, nor slips between two that share
// only an edge. It is also more than rounding to a 32-bit float moves a point
// that is within 80,000 voxels of the origin.
inline constexpr double kClearance = 5.0 / 1024;

// Waypoints are placed this far inside free boxes, so that segments between
// them pass a test for kClearance with room to spare.
inline constexpr double kInset = 1.5 * kClearance;

// The welding distance, in voxels. Thinner geometry counts as a surface, and
// points closer than this count as one.
inline constexpr double kWeld = 1.0 / 1024;

// The bake treats differences below this, in voxels, as rounding error.
inline constexpr double kRounding = kWeld / 16;

inline constexpr int kChunkLevel = 4;
inline constexpr int kChunkSide = 1 << kChunkLevel;

// The voxels from `lo` up to, but not including, `hi`.
struct VoxelBox {
  Voxel lo{0};
  Voxel hi{0};

  bool empty() const { return MinComponent(hi - lo) <= 0; }
  bool Contains(const Voxel& voxel) const {
    return Overlaps({voxel, voxel + 1});
  }
  bool Contains(const VoxelBox& other) const {
    return other.Clipped(*this) == other;
  }
  bool Overlaps(const VoxelBox& other) const { return !Clipped(other).empty(); }

  // For boxes that share a face, this is the flat rectangle between them.
  VoxelBox Clipped(const VoxelBox& to) const {
    return {glm::max(lo, to.lo), glm::min(hi, to.hi)};
  }
  VoxelBox Including(const VoxelBox& other) const {
    return {glm::min(lo, other.lo), glm::max(hi, other.hi)};
  }
  VoxelBox Grown(int by) const { return {lo - by, hi + by}; }
  VoxelBox Moved(const Voxel& by) const { return {lo + by, hi + by}; }
  double volume() const {
    const GridPoint size(hi - lo);
    return size.x * size.y * size.z;
  }
  GridPoint center() const { return GridPoint(lo + hi) * 0.5; }

  // The waypoint position in this box that is nearest to `point`.
  GridPoint NearestInside(const GridPoint& point, double inset = kInset) const {
    return glm::clamp(point, GridPoint(lo) + inset, GridPoint(hi) - inset);
  }

  bool SharesFaceWith(const VoxelBox& other) const {
    const Voxel shared = glm::min(hi, other.hi) - glm::max(lo, other.lo);
    return MinComponent(shared) == 0 &&
           (shared.x != 0) + (shared.y != 0) + (shared.z != 0) == 2;
  }
  bool operator==(const VoxelBox&) const = default;
};

// Interleaves three coordinates of 21 bits, x lowest.
inline uint64_t MortonKey(const Voxel& voxel) {
  const auto spread = [](int coordinate) {
    auto bits = static_cast<uint64_t>(coordinate);
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
  };
  return spread(voxel.x) | spread(voxel.y) << 1 | spread(voxel.z) << 2;
}

// The index, among its siblings, of the cube of that level that holds `voxel`.
inline unsigned ChildAt(const Voxel& voxel, int level) {
  const Voxel bits = voxel >> level & 1;
  return static_cast<unsigned>(bits.x | bits.y << 1 | bits.z << 2);
}

// The space that an octree node covers: 2^level voxels a side, aligned to its
// size.
struct Cube {
  Voxel origin{0};
  int level = kChunkLevel;

  int side() const { return 1 << level; }

  VoxelBox voxels() const { return {origin, origin + side()}; }

  // A chunk always has 16³ cells, so in a cube above kChunkLevel each cell is
  // 2^coarseness() voxels a side. CellsOver() converts the grid's voxels to a
  // chunk's cells, rounding outward, and VoxelsOf() converts back.
  int coarseness() const { return level - kChunkLevel; }
  VoxelBox CellsOver(const VoxelBox& box) const {
    return {(box.lo - origin) >> coarseness(),
            ((box.hi - origin - 1) >> coarseness()) + 1};
  }
  VoxelBox VoxelsOf(const VoxelBox& cells) const {
    return {origin + (cells.lo << coarseness()),
            origin + (cells.hi << coarseness())};
  }

  // The cube covers the Morton keys from first_key() up to end_key().
  uint64_t first_key() const { return MortonKey(origin); }
  uint64_t end_key() const {
    return first_key() + (uint64_t{1} << (3 * level));
  }

  // Children are numbered in Morton order.
  Cube Child(unsigned index) const {
    const Voxel step(index & 1, index >> 1 & 1, index >> 2);
    return {origin + step * (side() / 2), level - 1};
  }
  bool operator==(const Cube&) const = default;
};

}  // namespace airlane
