#pragma once

#include "absl/functional/function_ref.h"

namespace airlane {

// Polled now and then by long work, which stops with CANCELLED once it returns
// true. It is called on the thread that does the work.
using Interrupt = absl::FunctionRef<bool()>;

inline bool NeverInterrupt() { return false; }

}  // namespace airlane
