#pragma once

#include <bit>
#include <cstdint>

#include "engine/base/lanes.h"
#include "engine/octree/voxel.h"

namespace airlane {

// Tells, without a branch, which of a cube's 4×4×4 parts a segment passes near.
// It works in floats, and errs only by naming a part too many.
//
// A segment misses a box if their shadows on an axis are apart, or if its line
// passes the box by when seen along an axis. Each such view has just 16 parts.
class PartSieve {
 public:
  PartSieve(const GridPoint& from, const GridPoint& to, double clearance) {
    const GridPoint middle = (from + to) * 0.5;
    const Voxel base(middle);
    const GridPoint rest = middle - GridPoint(base);
    base_ = IntLanes{base.x, base.y, base.z};
    rest_ = ToLanes(rest);
    half_ = ToLanes((to - from) * 0.5);
    // Products of anything smaller could underflow.
    half_ = Abs(half_) < 1e-9F ? Lanes{} : half_;
    reach_ = Abs(half_);
    across_ = reach_ + __builtin_shufflevector(reach_, reach_, 1, 2, 0, 3);
    margin_ =
        static_cast<float>(clearance) + kError * (1 + across_[0] + reach_[2]);
  }

  // Has bit x + 4y + 16z if part (x, y, z) may come within the clearance.
  uint64_t PartsNear(const Cube& cube) const {
    const auto side = static_cast<float>(cube.side());
    const float radius = side * (0.125F + kError) + margin_;
    const Lanes corner =
        ToFloat(IntLanes{cube.origin.x, cube.origin.y, cube.origin.z} - base_) -
        rest_;
    const Lanes steps = side * Lanes{0.125F, 0.375F, 0.625F, 0.875F};
    const Lanes reach = reach_ + radius;
    // Those beyond the ends become NaN, which fails every comparison.
    const auto centers = [&](int axis) {
      const Lanes at = corner[axis] + steps;
      return std::bit_cast<Lanes>(std::bit_cast<IntLanes>(at) |
                                  (Abs(at) > reach[axis]));
    };
    const Lanes x = centers(0);
    const Lanes y = centers(1);
    const Lanes z = centers(2);
    const Lanes limit = across_ * radius;

    // Each lane of these two has the 16 bits of one z.
    const IntLanes xz =
        Near(x * half_[2], z * half_[0], limit[2], IntLanes{} + 0x1111, 1);
    const IntLanes yz =
        Near(y * half_[2], z * half_[1], limit[1], IntLanes{} + 0xf, 4);
    IntLanes xy = Near(x * half_[1], y * half_[0], limit[0],
                       IntLanes{0x1, 0x10, 0x100, 0x1000}, 1);
    xy |= __builtin_shufflevector(xy, xy, 1, 0, 3, 2);
    xy |= __builtin_shufflevector(xy, xy, 2, 3, 0, 1);

    static_assert(std::endian::native == std::endian::little);
    using Slices = uint16_t __attribute__((vector_size(8)));
    return std::bit_cast<uint64_t>(
        __builtin_convertvector(xy & xz & yz, Slices));
  }

 private:
  // Several times what rounding can come to, as a share of the lengths in it.
  static constexpr float kError = 0x1p-19F;

  static Lanes ToLanes(const GridPoint& point) {
    const glm::vec3 near(point);
    return Lanes{near.x, near.y, near.z};
  }

  // Lane j has `bits`, moved up by i times `shift`, if a[i] is near b[j].
  static IntLanes Near(Lanes a, Lanes b, float limit, IntLanes bits,
                       int shift) {
    const auto row = [&](int i) {
      return (Abs(a[i] - b) <= limit) & bits << i * shift;
    };
    return row(0) | row(1) | row(2) | row(3);
  }

  // The first three lanes of each are the axes.
  IntLanes base_{};  // With `rest_`, the middle of the segment.
  Lanes rest_{};
  Lanes half_{};    // From there to the end.
  Lanes reach_{};   // The same, without signs.
  Lanes across_{};  // Its sums for xy, yz and zx.
  float margin_ = 0;
};

}  // namespace airlane
