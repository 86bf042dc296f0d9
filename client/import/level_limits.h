// The errors for a level that is too large or too deeply nested to import.
#pragma once

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/machine.h"

namespace airlane {

// Checks against the limit and this machine's memory. Call it before allocating
// the triangles.
inline absl::Status CheckTriangleCount(double count) {
  // Memory for each triangle, at the peak of reading, baking and writing.
  constexpr size_t kBytesEach = 256;
  static const size_t kFitting = UsableMemoryBytes() / kBytesEach;
  const size_t most = std::min(kFitting, limits::kLevelTriangles);
  if (count <= static_cast<double>(most)) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrFormat(
      "the level has %.0f triangles or more, with every instance counted, and "
      "%s %d; leave some out, or use simpler meshes",
      count, most == kFitting ? "this machine's memory holds" : "the limit is",
      most));
}

// For a file beyond limits::kNesting.
inline absl::Status NestedTooDeep() {
  return absl::InvalidArgumentError(
      absl::StrCat("it is nested more than ", limits::kNesting,
                   " deep, or a node is its own ancestor"));
}

// For a file beyond limits::kLevelObjects.
inline absl::Status TooManyNodes() {
  return absl::InvalidArgumentError(
      absl::StrCat("it has more than ", limits::kLevelObjects,
                   " nodes, with every instance counted"));
}

}  // namespace airlane
