// Four numbers in one vector register. Every operation here is exactly
// rounded, so all processors get the same results.
#pragma once

#include <cmath>
#include <cstddef>

namespace airlane {

inline constexpr size_t kLanes = 4;
using Lanes = float __attribute__((vector_size(16)));
using IntLanes = int __attribute__((vector_size(16)));

inline Lanes Splat(float value) { return Lanes{value, value, value, value}; }
inline Lanes Min(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes Max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes Abs(Lanes a) { return Max(a, -a); }
inline Lanes ToFloat(IntLanes a) { return __builtin_convertvector(a, Lanes); }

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

}  // namespace airlane
