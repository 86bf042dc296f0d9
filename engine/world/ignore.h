#pragma once

#include <string>
#include <vector>

namespace airlane {

// The obstacles that one request may fly through: those with any of these names
// or tags. A name that no obstacle has is no error.
struct Ignore {
  std::vector<std::string> names{};
  std::vector<std::string> tags{};

  bool empty() const { return names.empty() && tags.empty(); }
  bool operator==(const Ignore&) const = default;
};

}  // namespace airlane
