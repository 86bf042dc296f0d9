// Converts spatial queries and swarms to and from messages. See also wire.h.
#pragma once

#include "airlane/v1/spatial.pb.h"
#include "engine/avoidance/swarm.h"
#include "engine/spatial/queries.h"
#include "proto/wire.h"

namespace airlane {

void ToWire(const SpatialQuery& query, v1::SpatialQuery& out);
absl::StatusOr<SpatialQuery> FromWire(const v1::SpatialQuery& query);

// FromWire() returns INVALID_ARGUMENT if the answer says that the query was
// invalid.
void ToWire(const SpatialAnswer& answer, v1::SpatialAnswer& out);
absl::StatusOr<SpatialAnswer> FromWire(const v1::SpatialAnswer& answer);

void ToWire(const Swarm& swarm, v1::Swarm& out);
absl::StatusOr<Swarm> FromWire(const v1::Swarm& swarm);

}  // namespace airlane
