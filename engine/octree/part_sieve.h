// The broad phase of the line-of-sight test. It finds which of a cube's 4×4×4
// parts a segment passes near, with SIMD and no branches.
#pragma once

#include <bit>
#include <cstdint>

#include "engine/base/lanes.h"
#include "engine/octree/voxel.h"

namespace airlane {

// It works in floats and is conservative: it may report a part that the segment
// misses, but never leaves out one that the segment comes near.
//
// This is a separating axis test. A segment misses a box if their projections
// on x, y or z do not overlap, or if the segment's line passes the box by when
// seen along one of those axes. Each such view has just 16 parts to test.
class PartSieve {
 public:
  PartSieve(const GridPoint& from, const GridPoint& to, double clearance) {
    const GridPoint middle = (from + to) * 0.5;
    const Voxel base(middle);
    base_ = IntLanes(base.x, base.y, base.z, 0);
    fraction_ = ToLanes(middle - GridPoint(base));
    half_ = ToLanes((to - from) * 0.5);
    // Tiny components become zero, because their products could underflow.
    half_ = Select(Abs(half_) < 1e-9F, Lanes(), half_);
    extent_ = Abs(half_);
    across_ = extent_ + Shuffle<1, 2, 0, 3>(extent_, extent_);
    margin_ =
        static_cast<float>(clearance) + kError * (1 + across_[0] + extent_[2]);
  }

  // Sets bit x + 4y + 16z if the segment may come within the clearance of part
  // (x, y, z).
  uint64_t PartsNear(const Cube& cube) const {
    const auto side = static_cast<float>(cube.side());
    const float radius = side * (0.125F + kError) + margin_;
    const IntLanes origin(cube.origin.x, cube.origin.y, cube.origin.z, 0);
    const Lanes corner = OffsetFrom(base_, origin) - fraction_;
    const Lanes steps = side * Lanes(0.125F, 0.375F, 0.625F, 0.875F);
    const Lanes reach = extent_ + radius;
    // The parts' centres on one axis, measured from the segment's middle. Those
    // beyond the segment's ends become NaN, which fails every comparison.
    const auto centers = [&](size_t axis) {
      const Lanes at = corner[axis] + steps;
      return at | (reach[axis] < Abs(at));
    };
    const Lanes x = centers(0);
    const Lanes y = centers(1);
    const Lanes z = centers(2);
    const Lanes limit = across_ * radius;

    // Each lane of these two has the 16 bits of one z.
    const Lanes xz = Near<1>(x * half_[2], z * half_[0], limit[2], 0x1111);
    const Lanes yz = Near<4>(y * half_[2], z * half_[1], limit[1], 0xf);
    // The view along z is the same for every z, so all lanes get all its bits.
    Lanes xy = Near<1>(x * half_[1], y * half_[0], limit[0],
                       IntLanes(0x1, 0x10, 0x100, 0x1000));
    xy = xy | Shuffle<1, 0, 3, 2>(xy, xy);
    xy = xy | Shuffle<2, 3, 0, 1>(xy, xy);
    return JoinLow16Bits(xy & xz & yz);
  }

 private:
  // Several times the worst rounding error, relative to the lengths involved.
  static constexpr float kError = 0x1p-19F;

  static Lanes ToLanes(const GridPoint& point) {
    const glm::vec3 rounded(point);
    return {rounded.x, rounded.y, rounded.z, 0};
  }

  // Returns bit sets, not numbers. Lane j has `bits << i * Shift` for every i
  // where a[i] is within `limit` of b[j].
  template <int Shift>
  [[gnu::always_inline]] static Lanes Near(Lanes a, Lanes b, float limit,
                                           IntLanes bits) {
    Lanes sets;
    for (size_t i = 0; i < kLanes; ++i) {
      sets = sets | ((Abs(a[i] - b) <= limit) & CastBits(bits));
      bits = simde_mm_slli_epi32(bits.v, Shift);
    }
    return sets;
  }

  // Puts the low 16 bits of each lane side by side, with lane 0 lowest.
  static uint64_t JoinLow16Bits(Lanes sets) {
    static_assert(std::endian::native == std::endian::little);
    // SSE2 packs only signed numbers, so extend the sign of each first.
    const simde__m128i low = simde_mm_srai_epi32(
        simde_mm_slli_epi32(simde_mm_castps_si128(sets.v), 16), 16);
    return static_cast<uint64_t>(
        simde_mm_cvtsi128_si64(simde_mm_packs_epi32(low, low)));
  }

  // The first three lanes of each are x, y and z.
  IntLanes base_;  // The segment's middle is `base_ + fraction_`.
  Lanes fraction_;
  Lanes half_;    // From the middle to the segment's end.
  Lanes extent_;  // The absolute values of `half_`.
  Lanes across_;  // The sums x + y, y + z and z + x of `extent_`.
  float margin_ = 0;
};

}  // namespace airlane
