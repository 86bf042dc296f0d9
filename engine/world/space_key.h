// The key under which a snapshot caches a request's view or surfaces.
#pragma once

#include <vector>

#include "engine/world/access.h"

namespace airlane {

// Indices of a map's volumes, in rising order.
using VolumeSet = std::vector<size_t>;

// Which view, or which surfaces, of a snapshot a request needs.
struct SpaceKey {
  size_t layer = 0;
  Ignore ignore{};
  Tags forbidden_zones{};
  VolumeSet avoided_volumes{};

  // Whether the snapshot's ordinary view serves, with no rebuild.
  bool is_shared() const {
    return ignore.empty() && forbidden_zones.empty() && avoided_volumes.empty();
  }
  bool operator==(const SpaceKey&) const = default;
};

}  // namespace airlane
