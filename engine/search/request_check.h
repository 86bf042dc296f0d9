#pragma once

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"

namespace airlane {

// Returns the index of the layer that serves `request`, or INVALID_ARGUMENT
// naming the field that is wrong.
absl::StatusOr<size_t> CheckRequest(const Map& map, const PathRequest& request);

}  // namespace airlane
