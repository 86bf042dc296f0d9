// Keeps a path to PathRequest::max_volumes.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/geometry/volume.h"
#include "engine/search/path.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The volumes that a polyline is in.
VolumeSet VolumesAlong(const VolumePlan& plan, const std::vector<Vec3>& points);

// Answers a request, with no limit, in the space that avoids some volumes.
using FindAvoiding = absl::FunctionRef<absl::StatusOr<Path>(const PathRequest&,
                                                            const VolumeSet&)>;

// A route within the limit must avoid some volume of any path that is over it.
// So this tries without each of those in turn, and likewise for the paths that
// it then finds, for up to limits::kVolumeSearches searches.
absl::StatusOr<Path> FindWithinVolumeLimit(const VolumePlan& plan,
                                           const PathRequest& request,
                                           FindAvoiding find);

}  // namespace airlane
