// Each check returns the index of the layer to use, or INVALID_ARGUMENT naming
// the field that is wrong.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"

namespace airlane {

absl::StatusOr<size_t> CheckRequest(const Map& map, const PathRequest& request);

// Checks only who flies.
absl::StatusOr<size_t> CheckAgent(const Map& map,
                                  std::optional<double> asked_radius,
                                  const Ignore& ignore);

}  // namespace airlane
