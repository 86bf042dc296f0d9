// Four numbers in one vector register. Every operation here is exactly
// rounded, so all processors get the same results.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace airlane {

inline constexpr size_t kLanes = 4;
using Lanes = float __attribute__((vector_size(16)));
using IntLanes = int __attribute__((vector_size(16)));

inline Lanes Splat(float value) { return Lanes{value, value, value, value}; }
inline Lanes Min(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes Max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes Abs(Lanes a) {
  return std::bit_cast<Lanes>(std::bit_cast<IntLanes>(a) & 0x7fffffff);
}
inline Lanes ToFloat(IntLanes a) { return __builtin_convertvector(a, Lanes); }

inline bool AnyLane(IntLanes mask) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(mask);
  return (halves[0] | halves[1]) != 0;
}

inline Lanes Dot(const std::array<Lanes, 3>& a, const std::array<Lanes, 3>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Lanes LeastInEveryLane(Lanes a) {
  a = Min(a, __builtin_shufflevector(a, a, 1, 0, 3, 2));
  return Min(a, __builtin_shufflevector(a, a, 2, 3, 0, 1));
}

// Result i holds lane i of each of the four.
inline std::array<IntLanes, kLanes> Transpose(IntLanes a, IntLanes b,
                                              IntLanes c, IntLanes d) {
  const IntLanes ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const IntLanes ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const IntLanes cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const IntLanes cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return {__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5),
          __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7),
          __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5),
          __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7)};
}

// The largest lane of each of four.
inline Lanes MaxOfEach(Lanes a, Lanes b, Lanes c, Lanes d) {
  const auto fold = [](Lanes x, Lanes y) {
    return Max(__builtin_shufflevector(x, y, 0, 2, 4, 6),
               __builtin_shufflevector(x, y, 1, 3, 5, 7));
  };
  return fold(fold(a, b), fold(c, d));
}

inline Lanes Sqrt(Lanes a) {
  return Lanes{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]),
               std::sqrt(a[3])};
}

// What is left of four segments, as shares of their lengths.
struct SegmentLanes {
  // Keeps what lies between two shares, which may come in either order.
  void Clip(Lanes a, Lanes b) {
    enter = Max(enter, Min(a, b));
    leave = Min(leave, Max(a, b));
  }
  IntLanes any_left() const { return enter < leave; }

  Lanes enter = Splat(0);
  Lanes leave = Splat(1);
};

}  // namespace airlane
