// Who flies, and where it may go.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/world/edit.h"

namespace airlane {

// The obstacles and bodies that one request may pass through: those with any of
// these names or tags. A name that none has is no error.
struct Ignore {
  std::vector<std::string> names{};
  std::vector<std::string> tags{};

  bool Covers(const std::string& name,
              const std::vector<std::string>& its_tags) const {
    return std::find(names.begin(), names.end(), name) != names.end() ||
           std::find_first_of(its_tags.begin(), its_tags.end(), tags.begin(),
                              tags.end()) != its_tags.end();
  }
  bool empty() const { return names.empty() && tags.empty(); }
  bool operator==(const Ignore&) const = default;
};

// Limits the height of an agent's centre, along the map's up axis.
struct AltitudeBand {
  std::optional<double> lowest{};
  std::optional<double> highest{};

  bool is_limited() const { return lowest || highest; }
  bool operator==(const AltitudeBand&) const = default;
};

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
