// Validates the fields that describe an agent and where it may go. Path
// requests, spatial queries and swarms share these checks. Each fails with
// INVALID_ARGUMENT, and names the field.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"

namespace airlane {

// These two return the index of the layer that the agent uses.
absl::StatusOr<size_t> CheckAccess(const Map& map, const Access& access);
absl::StatusOr<size_t> CheckAgent(const Map& map,
                                  std::optional<double> asked_radius,
                                  const Ignore& ignore);

absl::Status CheckLength(absl::string_view field, size_t count, size_t most);
absl::Status CheckSnap(double snap_distance);
absl::Status CheckIgnore(const Ignore& ignore);
absl::Status CheckRestrictions(const Map& map, const Tags& forbidden_zones,
                               const AltitudeBand& altitude);

}  // namespace airlane
