// A moment in time, on a clock that never jumps back.
#pragma once

#include <chrono>

namespace airlane {

using Instant = std::chrono::steady_clock::time_point;
inline constexpr Instant kNever = Instant::max();

// The moment that lies `time` from now, or kNever if the clock ends before it.
inline Instant After(std::chrono::nanoseconds time) {
  const Instant now = Instant::clock::now();
  return time < kNever - now ? now + time : kNever;
}

}  // namespace airlane
