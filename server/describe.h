// The server's maps and worlds as messages.
#pragma once

#include "airlane/v1/worlds.pb.h"
#include "server/live_world.h"

namespace airlane {

void Describe(const MapEntry& map, v1::Map& out);
void Describe(const WorldHead& world, const MapEntry& map, v1::World& out);
void Describe(const LiveWorld& world, v1::World& out);
void Stamp(const LiveWorld& world, uint64_t revision, v1::Revision& out);

}  // namespace airlane
