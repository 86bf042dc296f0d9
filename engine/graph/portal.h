#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>

#include "engine/octree/voxel.h"

namespace airlane {

// The rectangle that two neighbouring boxes share, less an inset at its edges.
// Which of its edges a way meets is hard to guess, so nothing here branches.
class Portal {
 public:
  Portal(const VoxelBox& from, const VoxelBox& to, double inset = kInset) {
    const VoxelBox shared = from.Clipped(to);
    normal_ = (shared.lo.y == shared.hi.y ? 1 : 0) +
              (shared.lo.z == shared.hi.z ? 2 : 0);
    u_ = (normal_ + 1) % 3;
    v_ = (normal_ + 2) % 3;
    const GridPoint lo(shared.lo);
    plane_ = glm::value_ptr(lo)[normal_];
    lo_ = Flat(lo) + inset;
    hi_ = Flat(GridPoint(shared.hi)) - inset;
  }

  GridPoint Clamp(const GridPoint& point) const {
    GridPoint clamped;
    Lift(Clamp(Flat(point)), clamped);
    return clamped;
  }

  // Returns the length of the shortest way, or very nearly, from `from` to `to`
  // through the portal, and leaves the point where it passes in `crossing`.
  double Cross(const GridPoint& from, const GridPoint& to,
               GridPoint& crossing) const {
    const Pair start = Flat(from);
    const Pair end = Flat(to);
    const double before = std::abs(glm::value_ptr(from)[normal_] - plane_);
    const double after = std::abs(glm::value_ptr(to)[normal_] - plane_);
    const Pair on_plane =
        start + (end - start) * (before / (before + after + kTiny));
    const Pair clamped = Clamp(on_plane);
    const Mask past = clamped != on_plane;

    // Each lane slides along the edge that holds the other fixed. Turned about
    // that edge into one plane, the way is straight.
    const Pair near = Sqrt(Swap(Square(start - clamped)) + before * before);
    const Pair far = Sqrt(Swap(Square(end - clamped)) + after * after);
    const Pair slid =
        Clamp(start + (end - start) * (near / (near + far + kTiny)));
    const Mask may_slide = Swap(past) & (slid != clamped);
    const Mask slides =  // Never both.
        may_slide & ~__builtin_shufflevector(may_slide, Mask{}, 1, 2);
    const Pair best =
        std::bit_cast<Pair>((slides & std::bit_cast<Mask>(slid)) |
                            (~slides & std::bit_cast<Mask>(clamped)));
    Lift(best, crossing);

    const Pair in = Square(best - start);
    const Pair out = Square(best - end);
    const Pair legs = Sqrt(Pair{in[0], out[0]} + Pair{in[1], out[1]} +
                           Square(Pair{before, after}));
    return legs[0] + legs[1];
  }

 private:
  // The two coordinates that vary within the portal's plane.
  using Pair = double __attribute__((vector_size(16)));
  using Mask = int64_t __attribute__((vector_size(16)));

  static constexpr double kTiny = 1e-30;  // Keeps a divisor from zero.

  static Pair Square(Pair a) { return a * a; }
  static Pair Sqrt(Pair a) { return Pair{std::sqrt(a[0]), std::sqrt(a[1])}; }
  template <typename Two>
  static Two Swap(Two a) {
    return __builtin_shufflevector(a, a, 1, 0);
  }

  // GLM's own subscript is a switch.
  Pair Flat(const GridPoint& point) const {
    return Pair{glm::value_ptr(point)[u_], glm::value_ptr(point)[v_]};
  }
  void Lift(Pair flat, GridPoint& point) const {
    glm::value_ptr(point)[normal_] = plane_;
    glm::value_ptr(point)[u_] = flat[0];
    glm::value_ptr(point)[v_] = flat[1];
  }
  Pair Clamp(Pair flat) const {
    const Pair above = flat > lo_ ? flat : lo_;
    return above < hi_ ? above : hi_;
  }

  Pair lo_;
  Pair hi_;
  double plane_;
  int normal_;
  int u_;
  int v_;
};

}  // namespace airlane
