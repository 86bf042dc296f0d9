// An embedded world's octree and paths, for debug drawing. Private to the SDK.
#pragma once

#include "engine/runtime/replies.h"
#include "engine/runtime/worlds/traffic.h"
#include "engine/world/snapshot.h"

namespace airlane {

// It may list up to a page more than the query asks for.
absl::StatusOr<std::vector<DebugNode>> NodesOf(const Snapshot& snapshot,
                                               const NodeQuery& query);

std::vector<AgentPath> PathsOf(const WorldTraffic& traffic);

}  // namespace airlane
