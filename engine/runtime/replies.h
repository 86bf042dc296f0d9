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
#include <optional>
#include <string>
#include <vector>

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

// Asks for an octree's nodes, to draw them.
struct NodeQuery {
  bool free = false;   // Lists the free nodes instead of the blocked ones.
  uint32_t layer = 0;  // An index of the map's radii.

  // A node of level L is 2^L voxels wide. Finer nodes than this are left out,
  // and a node of this level counts as blocked if any of it is.
  int finest_level = 0;
  std::optional<Aabb> within{};
  size_t most = 100'000;  // The list ends there.
};

struct DebugNode {
  Aabb box;
  int level = 0;
};

// The last path that an agent found, or that a stream tracks for it.
struct AgentPath {
  uint64_t agent = 0;
  std::vector<Vec3> points;
};

}  // namespace airlane
