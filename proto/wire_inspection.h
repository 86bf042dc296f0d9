// Answers inspections, for both the server and a viewer that has none.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "airlane/v1/inspection.pb.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Leaves to the caller what a snapshot does not know: the revision, the map's
// hash, and the traffic.
absl::Status AnswerInspection(const Snapshot& snapshot,
                              const v1::InspectRequest& request,
                              v1::InspectResponse& response);

// Appends three floats for each, in grid space.
void ToWire(const Grid& grid, std::span<const Vec3> points,
            google::protobuf::RepeatedField<float>& out);

}  // namespace airlane
