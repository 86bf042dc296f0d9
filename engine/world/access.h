// The options with which a request says where its agent may go. They affect
// that request alone. Plain values, in world units.
//
//   Access access{.radius = 0.5,
//                 .ignore = {.tags = {"door"}},
//                 .forbidden_zones = {"fire"},
//                 .altitude = {.highest = 40}};
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/world/edit.h"

namespace airlane {

inline bool SharesTag(const Tags& a, const Tags& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

// The obstacles and bodies that one request may pass through: those with any of
// these names or tags. A name or a tag that matches nothing is not an error.
struct Ignore {
  std::vector<std::string> names{};
  std::vector<std::string> tags{};

  // Whether an obstacle or a body with this name and these tags is ignored.
  bool Covers(const std::string& name, const Tags& its_tags) const {
    return std::ranges::find(names, name) != names.end() ||
           SharesTag(its_tags, tags);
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

// The fields of a PathRequest that decide which places are free. Spatial
// queries take them in this form.
struct Access {
  std::optional<double> radius{};  // The agent's. See PathRequest::radius.
  Ignore ignore{};
  Tags forbidden_zones{};  // Zones with any of these tags block the agent.
  AltitudeBand altitude{};
};

}  // namespace airlane
