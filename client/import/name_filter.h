// The --include and --exclude patterns of a bake.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace airlane {

// What a piece of geometry is called.
struct Names {
  std::vector<std::string> nodes{};  // Its own, its mesh's and its ancestors'.
  std::vector<std::string> materials{};
  std::vector<std::string> layers{};
};

struct Rejection {
  std::string reason;
  bool is_excluded;  // False if it only matched no include pattern.
};

// Chooses geometry by name.
//
// A pattern may use *, ? and [a-z], and ignores the case of ASCII letters. It
// is tried on every kind of name, unless it starts with node:, material: or
// layer:.
class NameFilter {
 public:
  // An empty `include` includes everything.
  NameFilter(const std::vector<std::string>& include,
             const std::vector<std::string>& exclude);

  // Returns nullopt if the geometry is kept.
  std::optional<Rejection> Rejects(const Names& names);

  // The patterns that have matched nothing so far, such as: exclude "water".
  std::vector<std::string> Unmatched() const;

 private:
  struct Pattern {
    bool Matches(const Names& names) const;

    bool excludes;
    std::string text;
    bool matched = false;
  };

  std::vector<Pattern> patterns_;
  bool includes_all_;
};

}  // namespace airlane
