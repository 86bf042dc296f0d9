// Runs the iterations of a loop on several threads.
#pragma once

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"

namespace airlane {

// Calls `body` once for each index below `count`, on up to `threads` threads,
// including the caller's. Returns when all the calls have finished.
inline void ParallelFor(size_t count, int threads,
                        absl::FunctionRef<void(size_t)> body) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) body(index);
  };
  std::vector<std::jthread> helpers;
  for (int i = 1; i < threads && std::cmp_less(i, count); ++i) {
    helpers.emplace_back(work);
  }
  work();
}

}  // namespace airlane
