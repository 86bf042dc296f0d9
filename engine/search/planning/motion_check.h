// Validates the fields of a request that say how its flyer moves: the curve and
// the departure.
#pragma once

#include "absl/status/status.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"

namespace airlane {

// Fails with INVALID_ARGUMENT, and names the field.
absl::Status CheckMotion(const Map& map, const PathRequest& request);

}  // namespace airlane
