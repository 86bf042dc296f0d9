// What a server or an embedded runtime says about a world.
//
//   absl::StatusOr<Stamped<Path>> reply = client.FindPath("match", request);
//   if (reply.ok() && reply->revision == last_update) Fly(reply->value.points);
//
// These are plain values, safe to copy to any thread.
// proto/airlane/v1/worlds.proto says more about each field.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "engine/bake/map_info.h"
#include "engine/world/revision.h"

namespace airlane {

// An answer about a world, and the revision of the world for which it holds.
template <typename T>
struct Stamped {
  T value;
  Revision revision;
};

struct WorldInfo {
  std::string id;
  MapInfo map;
  Revision revision;
  uint32_t obstacle_count = 0;
  bool ephemeral = false;             // A server does not store it.
  std::chrono::nanoseconds lease{0};  // Zero if the world never expires.
  uint32_t body_count = 0;
  uint32_t zone_count = 0;
};

}  // namespace airlane
