#pragma once

#include <algorithm>
#include <string>
#include <vector>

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

}  // namespace airlane
