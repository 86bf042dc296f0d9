// A memory budget for reading an untrusted file.
#pragma once

#include <cstddef>

#include "absl/status/status.h"

namespace airlane {

// A few kilobytes can describe gigabytes, so a reader calls Spend() before it
// allocates.
class Allowance {
 public:
  explicit Allowance(size_t bytes) : left_(bytes) {}

  size_t left() const { return left_; }

  absl::Status Spend(size_t count, size_t bytes_each = 1) {
    if (count > left_ / bytes_each) {
      return absl::ResourceExhaustedError(
          "the .airmap needs more memory than is available");
    }
    left_ -= count * bytes_each;
    return absl::OkStatus();
  }

 private:
  size_t left_;
};

}  // namespace airlane
