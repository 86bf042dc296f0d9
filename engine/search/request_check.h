// Each check returns the index of the layer to use, or INVALID_ARGUMENT naming
// the field that is wrong.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"

namespace airlane {

absl::StatusOr<size_t> CheckRequest(const Map& map, const PathRequest& request);

// Of a request that walks, this returns the index of its walker instead.
absl::StatusOr<size_t> CheckWalking(const Map& map, const PathRequest& request);

// These check only who flies, and where it may.
absl::StatusOr<size_t> CheckAccess(const Map& map, const Access& access);
absl::StatusOr<size_t> CheckAgent(const Map& map,
                                  std::optional<double> asked_radius,
                                  const Ignore& ignore);

// Checks all but the starts.
absl::StatusOr<size_t> CheckGroup(const Map& map, const GroupRequest& group);

// Parts of those checks, which choose no layer.
absl::Status CheckSnap(double snap_distance);
absl::Status CheckIgnore(const Ignore& ignore);
absl::Status CheckBarred(const Map& map, const Tags& forbidden_zones,
                         const AltitudeBand& altitude);

}  // namespace airlane
