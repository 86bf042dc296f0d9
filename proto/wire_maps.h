// Converts maps, worlds and bakes to and from messages. See also wire.h.
#pragma once

#include "absl/status/status.h"
#include "airlane/v1/bakes.pb.h"
#include "airlane/v1/worlds.pb.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/runtime/replies.h"
#include "proto/wire.h"

namespace airlane {

v1::UpAxis ToWire(UpAxis up);
UpAxis FromWire(v1::UpAxis up);

void ToWire(const Volume& volume, v1::Volume& out);
Volume FromWire(const v1::Volume& volume);

void ToWire(const VolumePlan& plan, v1::VolumePlan& out);
VolumePlan FromWire(const v1::VolumePlan& plan);

using WireWalkers = google::protobuf::RepeatedPtrField<v1::Walker>;
void ToWire(std::span<const Walker> walkers, WireWalkers& out);
std::vector<Walker> FromWire(const WireWalkers& walkers);

void ToWire(const Units& units, v1::Units& out);
Units FromWire(const v1::Units& units);

void ToWire(const MapInfo& map, v1::Map& out);
MapInfo FromWire(const v1::Map& map);

void ToWire(const WorldInfo& world, v1::World& out);
WorldInfo FromWire(const v1::World& world);

// These convert all of a bake's settings except the map's name and the
// geometry.
void ToWire(const Level& level, const BakeOptions& options,
            v1::BakeSettings& out);
void FromWire(const v1::BakeSettings& settings, Level& level,
              BakeOptions& options);

// Appends the geometry to `level`.
absl::Status FromWire(const v1::Geometry& geometry, Level& level);

}  // namespace airlane
