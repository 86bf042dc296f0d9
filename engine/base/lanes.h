// SIMD vectors of four floats or four ints, with arithmetic operators. Each of
// the four numbers is called a lane.
//
//   const Lanes x(1, -2, 3, -4);
//   const Lanes y = Select(x < 0.0F, x * x, x + 1);  // 2, 4, 4, 16
//
// They wrap SSE2 calls, which the SIMDe library translates for other
// processors. Every operation here is exactly rounded, so all 64-bit processors
// get the same results.
#pragma once

#include <simde/x86/sse2.h>

#include <array>
#include <cstddef>
#include <cstring>

namespace airlane {

inline constexpr size_t kLanes = 4;

// NOLINTBEGIN(google-explicit-constructor): a single number converts to a
// vector with that number in every lane, so that formulas can mix the two.
struct Lanes {
  Lanes(simde__m128 all) : v(all) {}
  Lanes(float each = 0) : v(simde_mm_set1_ps(each)) {}
  Lanes(float a, float b, float c, float d) : v(simde_mm_setr_ps(a, b, c, d)) {}

  float operator[](size_t lane) const {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const float*>(&v) + lane,
                sizeof(value));
    return value;
  }
  void Set(size_t lane, float value) {
    std::memcpy(reinterpret_cast<float*>(&v) + lane, &value, sizeof(value));
  }

  simde__m128 v;
};

struct IntLanes {
  IntLanes(simde__m128i all) : v(all) {}
  IntLanes(int each = 0) : v(simde_mm_set1_epi32(each)) {}
  IntLanes(int a, int b, int c, int d) : v(simde_mm_setr_epi32(a, b, c, d)) {}

  simde__m128i v;
};
// NOLINTEND(google-explicit-constructor)

inline Lanes operator+(Lanes a, Lanes b) { return simde_mm_add_ps(a.v, b.v); }
inline Lanes operator-(Lanes a, Lanes b) { return simde_mm_sub_ps(a.v, b.v); }
inline Lanes operator*(Lanes a, Lanes b) { return simde_mm_mul_ps(a.v, b.v); }
inline Lanes operator/(Lanes a, Lanes b) { return simde_mm_div_ps(a.v, b.v); }
inline Lanes Sqrt(Lanes a) { return simde_mm_sqrt_ps(a.v); }

// In a lane where either argument is NaN, these return `b`.
inline Lanes Min(Lanes a, Lanes b) { return simde_mm_min_ps(a.v, b.v); }
inline Lanes Max(Lanes a, Lanes b) { return simde_mm_max_ps(a.v, b.v); }

// A comparison returns a mask: a lane has all its bits set where the comparison
// is true, and none where it is false.
inline Lanes operator<(Lanes a, Lanes b) { return simde_mm_cmplt_ps(a.v, b.v); }
inline Lanes operator<=(Lanes a, Lanes b) {
  return simde_mm_cmple_ps(a.v, b.v);
}
inline Lanes operator==(Lanes a, Lanes b) {
  return simde_mm_cmpeq_ps(a.v, b.v);
}
inline Lanes operator&(Lanes a, Lanes b) { return simde_mm_and_ps(a.v, b.v); }
inline Lanes operator|(Lanes a, Lanes b) { return simde_mm_or_ps(a.v, b.v); }
inline bool AnyLane(Lanes mask) { return simde_mm_movemask_ps(mask.v) != 0; }

// Reinterprets the bits as floats, without converting the numbers.
inline Lanes CastBits(IntLanes a) { return simde_mm_castsi128_ps(a.v); }
inline Lanes Abs(Lanes a) { return a & CastBits(0x7fffffff); }

// `mask ? a : b` in each lane.
inline Lanes Select(Lanes mask, Lanes a, Lanes b) {
  return (mask & a) | Lanes(simde_mm_andnot_ps(mask.v, b.v));
}

// Returns {a[A0], a[A1], b[B0], b[B1]}.
template <int A0, int A1, int B0, int B1>
Lanes Shuffle(Lanes a, Lanes b) {
  return simde_mm_shuffle_ps(a.v, b.v, SIMDE_MM_SHUFFLE(B1, B0, A1, A0));
}

// Returns the largest lane of `a`, of `b`, of `c` and of `d`.
inline Lanes MaxOfEach(Lanes a, Lanes b, Lanes c, Lanes d) {
  const auto fold = [](Lanes x, Lanes y) {
    return Max(Shuffle<0, 2, 0, 2>(x, y), Shuffle<1, 3, 1, 3>(x, y));
  };
  return fold(fold(a, b), fold(c, d));
}

// Returns `a - origin` as floats. Subtracting first keeps large coordinates
// exact.
inline Lanes OffsetFrom(IntLanes origin, IntLanes a) {
  return simde_mm_cvtepi32_ps(simde_mm_sub_epi32(a.v, origin.v));
}

// Result i holds lane i of each of the four arguments.
inline std::array<IntLanes, kLanes> Transpose(IntLanes a, IntLanes b,
                                              IntLanes c, IntLanes d) {
  const simde__m128i ab_low = simde_mm_unpacklo_epi32(a.v, b.v);
  const simde__m128i ab_high = simde_mm_unpackhi_epi32(a.v, b.v);
  const simde__m128i cd_low = simde_mm_unpacklo_epi32(c.v, d.v);
  const simde__m128i cd_high = simde_mm_unpackhi_epi32(c.v, d.v);
  return {simde_mm_unpacklo_epi64(ab_low, cd_low),
          simde_mm_unpackhi_epi64(ab_low, cd_low),
          simde_mm_unpacklo_epi64(ab_high, cd_high),
          simde_mm_unpackhi_epi64(ab_high, cd_high)};
}

// Loads four boxes, each stored as six 32-bit numbers: its low corner, then its
// high corner. Result i holds number i of each box.
inline std::array<IntLanes, 6> LoadCorners(const void* a, const void* b,
                                           const void* c, const void* d) {
  // Two overlapping loads of four numbers cover all six.
  const auto load = [](const void* box, size_t first) {
    return simde_mm_loadu_si128(reinterpret_cast<const simde__m128i*>(
        static_cast<const int*>(box) + first));
  };
  const auto low = Transpose(load(a, 0), load(b, 0), load(c, 0), load(d, 0));
  const auto high = Transpose(load(a, 2), load(b, 2), load(c, 2), load(d, 2));
  return {low[0], low[1], low[2], high[1], high[2], high[3]};
}

}  // namespace airlane
