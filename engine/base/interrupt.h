// Lets a caller cancel long work, such as a search or the decoding of a map.
//
//   std::atomic<bool> quitting = false;
//   auto map = DecodeAirmap(file, UsableCores(), UsableMemoryBytes(),
//                           [&] { return quitting.load(); });
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace airlane {

// Long work polls this now and then, on the thread that does the work, and
// stops with CANCELLED once it returns true. It does not own the callable,
// which must outlive the work.
using Interrupt = absl::FunctionRef<bool()>;

inline bool NeverInterrupt() { return false; }

// Wraps an Interrupt and remembers whether it has fired. A query that was cut
// short finds nothing, and that must not be mistaken for a real answer. Not
// thread-safe.
struct StickyInterrupt {
  bool operator()() const { return fired = fired || poll(); }

  absl::Status status() const {
    return fired ? absl::CancelledError("search interrupted")
                 : absl::OkStatus();
  }

  // Returns `result`, or CANCELLED if the interrupt has fired.
  template <typename T>
  absl::StatusOr<T> Unless(absl::StatusOr<T> result) const {
    if (fired) return status();
    return result;
  }

  Interrupt poll;
  mutable bool fired = false;
};

}  // namespace airlane
