// Who flies, and where it may go.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/vec.h"
#include "engine/octree/band.h"
#include "engine/world/edit.h"
#include "engine/world/ignore.h"

namespace airlane {

class Map;

// Limits the height of an agent's centre, along the map's up axis.
struct AltitudeBand {
  std::optional<double> lowest{};
  std::optional<double> highest{};

  bool is_limited() const { return lowest || highest; }
  Aabb InWorld(const Map& map) const;
  Band InGrid(const Map& map) const;
  bool operator==(const AltitudeBand&) const = default;
};

// The points of a line in world space, where no rounding takes them out of the
// band.
std::vector<Vec3> InWorld(const Map& map, const AltitudeBand& band,
                          const Line& line);

// Flying through a zone with the tag costs this many times the distance.
struct ZoneCost {
  std::string tag;
  double multiplier = 1;  // At least 1.

  bool operator==(const ZoneCost&) const = default;
};

// The fields of a PathRequest that settle which places are free.
struct Access {
  std::optional<double> radius{};
  Ignore ignore{};
  Tags forbidden_zones{};
  AltitudeBand altitude{};
};

}  // namespace airlane
