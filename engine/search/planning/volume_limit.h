// Enforces PathRequest::max_volumes, the limit on how many of the map's volumes
// a path may pass through.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/geometry/volume.h"
#include "engine/search/path.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The volumes that a polyline passes through, sorted.
VolumeSet VolumesAlong(const VolumePlan& plan, const std::vector<Vec3>& points);

// Finds a path that stays out of the given volumes. It ignores `max_volumes`.
using FindAvoiding = absl::FunctionRef<absl::StatusOr<Path>(const PathRequest&,
                                                            const VolumeSet&)>;

// If the best path is over the limit, any route within the limit must avoid at
// least one of that path's volumes. So this searches again with each of them
// blocked in turn, and does the same for the paths that it then finds, for up
// to limits::kVolumeSearches searches.
absl::StatusOr<Path> FindWithinVolumeLimit(const VolumePlan& plan,
                                           const PathRequest& request,
                                           FindAvoiding find);

}  // namespace airlane
