// The checks with which every kind of bake starts.
#pragma once

#include "absl/status/statusor.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"

namespace airlane {

// Returns the distinct radii, the smallest first. Fails with INVALID_ARGUMENT.
absl::StatusOr<std::vector<double>> CheckBake(const Level& level,
                                              const BakeOptions& options);

}  // namespace airlane
