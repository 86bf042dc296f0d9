#pragma once

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace airlane {

// Calls `body` once for each index below `count`, on up to `threads` threads
// (the caller's among them), and returns when all calls have.
void ParallelFor(size_t count, int threads,
                 absl::FunctionRef<void(size_t)> body);

}  // namespace airlane
