// Converts spatial queries and swarms, as wire.h does the rest.
#pragma once

#include "airlane/v1/spatial.pb.h"
#include "engine/avoidance/swarm.h"
#include "engine/spatial/queries.h"
#include "proto/wire.h"

namespace airlane {

void ToWire(const SpatialQuery& query, v1::SpatialQuery& out);
absl::StatusOr<SpatialQuery> FromWire(const v1::SpatialQuery& query);

// Reading gives INVALID_ARGUMENT for the answer to a wrong query.
void ToWire(const SpatialAnswer& answer, v1::SpatialAnswer& out);
absl::StatusOr<SpatialAnswer> FromWire(const v1::SpatialAnswer& answer);

void ToWire(const Swarm& swarm, v1::Swarm& out);
absl::StatusOr<Swarm> FromWire(const v1::Swarm& swarm);

}  // namespace airlane
