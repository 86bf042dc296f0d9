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

inline Lanes Sqrt(Lanes a) {
  return Lanes{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]),
               std::sqrt(a[3])};
}

}  // namespace airlane
