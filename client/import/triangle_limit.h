#pragma once

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/machine.h"

namespace airlane {

// For a count that is known before the triangles are made.
inline absl::Status CheckTriangleCount(double count) {
  constexpr size_t kBytesEach =
      256;  // At the peak of reading, baking and writing.
  static const size_t kFitting = UsableMemoryBytes() / kBytesEach;
  const size_t most = std::min(kFitting, limits::kLevelTriangles);
  if (count <= static_cast<double>(most)) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the level has %.0f triangles or more, with every instance counted, and "
      "%s %d; "
      "leave some out, or use simpler meshes",
      count, most == kFitting ? "this machine's memory holds" : "the limit is",
      most));
}

}  // namespace airlane
