// Finds where a path should cross from one box into the next.
#pragma once

#include <simde/x86/sse2.h>

#include <array>
#include <bit>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "engine/base/invariant.h"
#include "engine/octree/voxel.h"

namespace airlane {

// The rectangle that two neighbouring boxes share, less an inset at its edges.
// The processor cannot predict which edge a line will meet, so nothing here
// branches.
class Portal {
 public:
  Portal(const VoxelBox& from, const VoxelBox& to, double inset = kInset) {
    AIRLANE_ASSERT(inset > 0 && inset < 0.5);
    const VoxelBox shared = from.Clipped(to);
    normal_ = (shared.lo.y == shared.hi.y ? 1 : 0) +
              (shared.lo.z == shared.hi.z ? 2 : 0);
    u_ = (normal_ + 1) % 3;
    v_ = (normal_ + 2) % 3;
    const GridPoint lo(shared.lo);
    plane_ = glm::value_ptr(lo)[normal_];
    lo_ = ToPlane(lo) + Pair(inset);
    hi_ = ToPlane(GridPoint(shared.hi)) - Pair(inset);
  }

  // Returns the point of the portal that is nearest to `point`.
  GridPoint Clamp(const GridPoint& point) const {
    GridPoint clamped;
    FromPlane(Clamp(ToPlane(point)), clamped);
    return clamped;
  }

  // Returns the length of the shortest way, or very nearly, from `from` to `to`
  // through the portal, and stores the point where it passes in `crossing`.
  double Cross(const GridPoint& from, const GridPoint& to,
               GridPoint& crossing) const {
    const Pair start = ToPlane(from);
    const Pair end = ToPlane(to);
    const double before = std::abs(glm::value_ptr(from)[normal_] - plane_);
    const double after = std::abs(glm::value_ptr(to)[normal_] - plane_);
    const Pair on_plane =
        start + (end - start) * Pair(before / (before + after + kTiny));
    const Pair clamped = Clamp(on_plane);
    const Pair outside = clamped != on_plane;

    // If one coordinate was clamped to an edge, the other may slide along that
    // edge. The best point is where the way would be straight if its two legs
    // were unfolded about the edge into one plane. Each lane tries one edge.
    const Pair first_leg =
        Sqrt(Swap(Square(start - clamped)) + Pair(before * before));
    const Pair second_leg =
        Sqrt(Swap(Square(end - clamped)) + Pair(after * after));
    const Pair slid =
        Clamp(start + (end - start) *
                          (first_leg / (first_leg + second_leg + Pair(kTiny))));
    const Pair may_slide = Swap(outside) & (slid != clamped);
    // Only one coordinate slides. If both may, it is the second.
    const Pair slides = Unless(Pair(may_slide[1], 0), may_slide);
    const Pair best =
        simde_mm_or_pd((slides & slid).v, Unless(slides, clamped).v);
    FromPlane(best, crossing);

    const Pair in = Square(best - start);
    const Pair out = Square(best - end);
    const Pair legs = Sqrt(Pair{in[0], out[0]} + Pair{in[1], out[1]} +
                           Square(Pair{before, after}));
    return legs[0] + legs[1];
  }

 private:
  // A SIMD vector of two doubles, like Lanes. It mostly holds the two
  // coordinates that vary within the portal's plane.
  struct Pair {
    // NOLINTNEXTLINE(google-explicit-constructor)
    Pair(simde__m128d both) : v(both) {}
    explicit Pair(double each = 0) : v(simde_mm_set1_pd(each)) {}
    Pair(double a, double b) : v(simde_mm_setr_pd(a, b)) {}

    double operator[](size_t lane) const {
      return std::bit_cast<std::array<double, 2>>(v)[lane];
    }
    Pair operator+(Pair b) const { return simde_mm_add_pd(v, b.v); }
    Pair operator-(Pair b) const { return simde_mm_sub_pd(v, b.v); }
    Pair operator*(Pair b) const { return simde_mm_mul_pd(v, b.v); }
    Pair operator/(Pair b) const { return simde_mm_div_pd(v, b.v); }
    Pair operator!=(Pair b) const { return simde_mm_cmpneq_pd(v, b.v); }
    Pair operator&(Pair b) const { return simde_mm_and_pd(v, b.v); }

    simde__m128d v;
  };

  static constexpr double kTiny = 1e-30;  // Prevents division by zero.

  static Pair Square(Pair a) { return a * a; }
  static Pair Sqrt(Pair a) { return simde_mm_sqrt_pd(a.v); }
  static Pair Swap(Pair a) { return simde_mm_shuffle_pd(a.v, a.v, 1); }
  // Returns `a`, but zero in the lanes where `mask` is set.
  static Pair Unless(Pair mask, Pair a) {
    return simde_mm_andnot_pd(mask.v, a.v);
  }

  // These convert between a point and its coordinates in the plane. They index
  // by pointer, because GLM's operator[] is a switch, which would branch.
  Pair ToPlane(const GridPoint& point) const {
    return Pair{glm::value_ptr(point)[u_], glm::value_ptr(point)[v_]};
  }
  void FromPlane(Pair flat, GridPoint& point) const {
    glm::value_ptr(point)[normal_] = plane_;
    glm::value_ptr(point)[u_] = flat[0];
    glm::value_ptr(point)[v_] = flat[1];
  }
  // SIMDe's min and max of doubles differ between processors for NaN and for
  // 0 against -0. Neither arises: points are finite, and the inset keeps the
  // bounds off whole numbers.
  Pair Clamp(Pair flat) const {
    return simde_mm_min_pd(simde_mm_max_pd(flat.v, lo_.v), hi_.v);
  }

  Pair lo_;
  Pair hi_;
  double plane_;  // The portal's coordinate on the axis `normal_`.
  int normal_;
  int u_;  // With `v_`, the two axes that lie in the plane.
  int v_;
};

}  // namespace airlane
