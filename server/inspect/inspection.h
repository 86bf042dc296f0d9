// Answers the viewer's questions about a world. The server uses it, and so does
// a viewer that runs with no server.
#pragma once

#include "absl/status/status.h"
#include "airlane/v1/inspection.pb.h"
#include "engine/runtime/worlds/live_world.h"

namespace airlane {

// Fills in all of the response but its revision, which is that of `snapshot`.
absl::Status AnswerInspection(LiveWorld& world, const Snapshot& snapshot,
                              const v1::InspectRequest& request,
                              v1::InspectResponse& response);

absl::Status RedirectAgent(LiveWorld& world,
                           const v1::RedirectAgentRequest& request);

}  // namespace airlane
