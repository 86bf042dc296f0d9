// The registry's entries as messages.
#pragma once

#include "airlane/v1/worlds.pb.h"
#include "server/registry.h"

namespace airlane {

void Describe(const NamedMap& map, v1::Map& out);
void Describe(const NamedWorld& world, v1::World& out);

inline void Stamp(const NamedWorld& world, uint64_t revision,
                  v1::Revision& out) {
  out.set_epoch(world.epoch);
  out.set_number(revision);
}

}  // namespace airlane
