#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace airlane {

// Polled now and then by long work, which stops with CANCELLED once it returns
// true. It is called on the thread that does the work.
using Interrupt = absl::FunctionRef<bool()>;

inline bool NeverInterrupt() { return false; }

// Remembers that an interrupt has fired. A lookup that it cut short has found
// nothing, which is no answer.
struct StickyInterrupt {
  bool operator()() const { return fired = fired || poll(); }

  absl::Status status() const {
    return fired ? absl::CancelledError("search interrupted")
                 : absl::OkStatus();
  }

  // The result, unless it has fired.
  template <typename T>
  absl::StatusOr<T> Unless(absl::StatusOr<T> result) const {
    if (fired) return status();
    return result;
  }

  Interrupt poll;
  mutable bool fired = false;
};

}  // namespace airlane
