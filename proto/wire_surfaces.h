// Converts walkers and queries about surfaces, as wire.h does the rest.
#pragma once

#include "airlane/v1/spatial.pb.h"
#include "engine/spatial/surface_queries.h"
#include "proto/wire.h"

namespace airlane {

using WireWalkers = google::protobuf::RepeatedPtrField<v1::Walker>;

void ToWire(std::span<const Walker> walkers, WireWalkers& out);
std::vector<Walker> FromWire(const WireWalkers& walkers);

// The fields of a request, and of a path, that concern walking.
void WriteWalking(const PathRequest& request, v1::PathQuery& out);
absl::Status ReadWalking(const v1::PathQuery& query, PathRequest& out);
void WriteLegs(const Path& path, v1::Path& out);
void ReadLegs(const v1::Path& path, Path& out);

void Write(const NearestFootholds& nearest, v1::SpatialQuery& query);
void Write(const LandingPlaces& places, v1::SpatialQuery& query);
void Write(const DistanceField& field, v1::SpatialQuery& query);
absl::StatusOr<NearestFootholds> Read(const v1::NearestFootholds& message);
absl::StatusOr<LandingPlaces> Read(const v1::LandingPlaces& message);
absl::StatusOr<DistanceField> Read(const v1::DistanceField& message);

void Write(const NearestFootholds::Answer& nearest, v1::SpatialAnswer& answer);
void Write(const LandingPlaces::Answer& places, v1::SpatialAnswer& answer);
void Write(const DistanceField::Answer& field, v1::SpatialAnswer& answer);
NearestFootholds::Answer Read(const v1::NearestFootholds::Answer& answer);
LandingPlaces::Answer Read(const v1::LandingPlaces::Answer& answer);
DistanceField::Answer Read(const v1::DistanceField::Answer& answer);

}  // namespace airlane
