// The binary container of glTF: some JSON, and a buffer.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

struct GlbParts {
  absl::string_view json;
  absl::string_view binary{};
};

bool IsGlb(absl::string_view bytes);

// The parts point into `bytes`, which must pass IsGlb().
absl::StatusOr<GlbParts> UnpackGlb(absl::string_view bytes);
std::string PackGlb(const GlbParts& parts);

}  // namespace airlane
